; The same holds of the bits of one byte, which are not modelled.
; EXPECT: unknown
define i8 @src(b8 %b) {
  %f = freeze b8 %b
  %r = bitcast b8 %f to i8
  ret i8 %r
}
define i8 @tgt(b8 %b) {
  %i = bitcast b8 %b to i8
  %r = freeze i8 %i
  ret i8 %r
}
