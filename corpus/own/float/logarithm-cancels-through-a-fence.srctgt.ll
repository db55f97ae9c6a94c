; No rewrite looks into a fenced value.
; The true verdict is incorrect.
; EXPECT: unknown
define float @src(float %x) {
  %e = call reassoc float @llvm.exp(float %x)
  %f = call float @llvm.arithmetic.fence(float %e)
  %r = call reassoc float @llvm.log(float %f)
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
