; The new function takes no operand to be a NaN.
; The true verdict is incorrect.
; EXPECT: unknown
define float @twice(float %x) {
  %r = fmul float %x, 2.0
  ret float %r
}
