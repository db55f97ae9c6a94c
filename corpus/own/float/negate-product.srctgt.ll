; Rounding to nearest is symmetric, so a negation moves into a product.
define float @src(float %x, float %y) {
  %p = fmul float %x, %y
  %r = fneg float %p
  ret float %r
}

define float @tgt(float %x, float %y) {
  %n = fneg float %y
  %r = fmul float %x, %n
  ret float %r
}
; EXPECT: correct
