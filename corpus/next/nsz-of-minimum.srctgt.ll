; After LLVM 22, the minimum of two like zeros keeps their sign.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
define float @src() {
  %r = call nsz float @llvm.minimum.f32(float 0.0, float 0.0)
  ret float %r
}
define float @tgt() {
  ret float -0.0
}
