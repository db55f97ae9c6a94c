; Rounding up, x - 0.0 is x.
define float @src(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt(float %x) strictfp {
  ret float %x
}
; EXPECT: correct
