; The subtraction raises an exception on a signalling NaN, which may be observed.
define float @src(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define float @tgt(float %x) strictfp {
  ret float %x
}
; EXPECT: unknown
