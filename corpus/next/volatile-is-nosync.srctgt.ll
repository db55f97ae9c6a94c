; After LLVM 22, a `nosync` function may make volatile accesses.
; EXPECT(llvm-22): incorrect
; EXPECT(llvm-23): correct
define void @src(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt(ptr %p) nosync {
  store volatile i8 0, ptr %p
  ret void
}
