; After LLVM 22, a store zero-extends to whole bytes.
; EXPECT(llvm-22): unknown
; EXPECT(llvm-23): correct
define void @src(ptr %p, i4 noundef %x) {
  %wide = zext i4 %x to i8
  store i8 %wide, ptr %p
  ret void
}
define void @tgt(ptr %p, i4 noundef %x) {
  store i4 %x, ptr %p
  ret void
}
