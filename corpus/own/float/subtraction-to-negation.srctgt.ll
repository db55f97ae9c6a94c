; A subtraction may give a NaN of either sign, so fneg refines it.
define float @src(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define float @tgt(float %x) {
  %r = fneg float %x
  ret float %r
}
; EXPECT: correct
