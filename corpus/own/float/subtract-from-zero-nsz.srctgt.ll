; With nsz, 0.0 - x is a negation.
define float @src(float %x) {
  %r = fsub nsz float 0.0, %x
  ret float %r
}

define float @tgt(float %x) {
  %r = fneg nsz float %x
  ret float %r
}
; EXPECT: correct
