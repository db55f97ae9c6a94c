; The cosine of a negation is the cosine.
define float @src(float %x) {
  %n = fneg float %x
  %r = call float @llvm.cos(float %n)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.cos(float %x)
  ret float %r
}
; EXPECT: correct
