; The narrow operation must be the same one.
define float @src(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fadd double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fsub float %x, %y
  ret float %r
}
; EXPECT: incorrect
