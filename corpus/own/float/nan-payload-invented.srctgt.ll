; A NaN result has no payload but zero or that of an operand.
define i16 @src() {
  %r = fadd half 0xH7C05, 1.0
  %b = bitcast half %r to i16
  ret i16 %b
}

define i16 @tgt() {
  ret i16 u0xFE06
}
; EXPECT: incorrect
