; After LLVM 22, `nsz` does not free the sign of a zero that comes of other numbers.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
define float @src() {
  %r = fsub nsz float 1.0, 1.0
  ret float %r
}
define float @tgt() {
  ret float -0.0
}
