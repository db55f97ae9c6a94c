; x - x is 0.0 however the operands are signed, unless x is a zero.
define float @src() {
  %r = fsub nsz float 1.0, 1.0
  ret float %r
}

define float @tgt() {
  ret float -0.0
}
; EXPECT: correct
; EXPECT(nsz=operands): incorrect
