; A double has enough precision that rounding a sum of floats twice is harmless.
define float @src(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fadd double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
; EXPECT: correct
