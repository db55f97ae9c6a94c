; fneg fixes the bits of a NaN, and a subtraction does not.
define float @src(float %x) {
  %r = fneg float %x
  ret float %r
}

define float @tgt(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}
; EXPECT: incorrect
