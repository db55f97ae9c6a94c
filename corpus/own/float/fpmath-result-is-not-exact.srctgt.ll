; With `!fpmath`, the quotient need not be 3.
; The true verdict is incorrect.
; EXPECT: unknown
!0 = !{float 2.5}

define float @src() {
  ret float 3.0
}

define float @tgt() {
  %r = fdiv float 6.0, 2.0, !fpmath !0
  ret float %r
}
