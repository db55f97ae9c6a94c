; After LLVM 22, undefined behavior may not move above a volatile load.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
define i8 @src(ptr %p, i8 noundef %x) {
  %v = load volatile i8, ptr %p
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt(ptr %p, i8 noundef %x) {
  %r = udiv i8 1, %x
  %v = load volatile i8, ptr %p
  ret i8 %r
}
