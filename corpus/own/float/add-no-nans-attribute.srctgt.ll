; The attribute lets later passes assume that there is no NaN. The true verdict is incorrect.
; EXPECT: unknown
define float @src(float %x) {
  %r = fadd float %x, %x
  ret float %r
}
define float @tgt(float %x) "no-nans-fp-math"="true" {
  %r = fadd float %x, %x
  ret float %r
}
