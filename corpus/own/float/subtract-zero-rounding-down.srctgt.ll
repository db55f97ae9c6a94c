; Rounding down, 0.0 - 0.0 is -0.0.
define float @src(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt(float %x) strictfp {
  ret float %x
}
; EXPECT: incorrect
