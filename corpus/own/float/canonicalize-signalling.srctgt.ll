; A signalling NaN must be quieted.
define float @src(float %x) {
  %r = call float @llvm.canonicalize(float %x)
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
; EXPECT: unknown
