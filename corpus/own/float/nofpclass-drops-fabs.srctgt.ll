; A value in no negative class, and no NaN, is its own magnitude.
define float @src(float nofpclass(nan ninf nnorm nsub nzero) %x) {
  %r = call float @llvm.fabs(float %x)
  ret float %r
}

define float @tgt(float nofpclass(nan ninf nnorm nsub nzero) %x) {
  ret float %x
}
; EXPECT: correct
