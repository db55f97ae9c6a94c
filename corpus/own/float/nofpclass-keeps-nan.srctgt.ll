; A NaN may have its sign set.
define float @src(float nofpclass(ninf nnorm nsub nzero) %x) {
  %r = call float @llvm.fabs(float %x)
  ret float %r
}

define float @tgt(float nofpclass(ninf nnorm nsub nzero) %x) {
  ret float %x
}
; EXPECT: incorrect
