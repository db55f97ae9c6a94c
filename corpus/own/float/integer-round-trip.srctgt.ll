; Every i16 is a float.
define i16 @src(i16 %i) {
  %f = sitofp i16 %i to float
  %r = fptosi float %f to i16
  ret i16 %r
}

define i16 @tgt(i16 %i) {
  ret i16 %i
}
; EXPECT: correct
