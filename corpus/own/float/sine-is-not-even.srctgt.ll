; The sine is odd, but its values are not modelled.
define float @src(float %x) {
  %n = fneg float %x
  %r = call float @llvm.sin(float %n)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}
; EXPECT: unknown
