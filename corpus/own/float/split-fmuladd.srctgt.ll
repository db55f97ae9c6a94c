; fmuladd may round its product.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}
; EXPECT: correct
