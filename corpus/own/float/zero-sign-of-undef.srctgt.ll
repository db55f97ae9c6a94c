; Each use of an undef-derived value makes its own choice of sign, so the source can give both zeros.
define float @src(i1 %c) {
  %s = select i1 %c, float -0.0, float 0.0
  %t = fadd nsz float %s, 0.0
  ret float %t
}

define float @tgt(i1 %c) {
  %r = select i1 %c, float 0.0, float -0.0
  ret float %r
}
; EXPECT: correct
