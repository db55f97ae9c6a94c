; contract fuses a product into the sum that uses it.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul contract float %x, %y
  %r = fadd contract float %p, %z
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %r = call contract float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}
; EXPECT: correct
