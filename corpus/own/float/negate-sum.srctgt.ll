; A negation does not move into one operand of a sum.
define float @src(float %x, float %y) {
  %p = fadd float %x, %y
  %r = fneg float %p
  ret float %r
}

define float @tgt(float %x, float %y) {
  %n = fneg float %y
  %r = fadd float %x, %n
  ret float %r
}
; EXPECT: incorrect
