; Freezing bytes keeps those that are not poison, and freezing the integer does not.
; EXPECT: incorrect
define i16 @src(b16 %b) {
  %f = freeze b16 %b
  %r = bitcast b16 %f to i16
  ret i16 %r
}
define i16 @tgt(b16 %b) {
  %i = bitcast b16 %b to i16
  %r = freeze i16 %i
  ret i16 %r
}
