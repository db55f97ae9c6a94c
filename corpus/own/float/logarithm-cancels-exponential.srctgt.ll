; Both calls have `reassoc`.
; EXPECT: correct
define float @src(float %x) {
  %e = call reassoc float @llvm.exp(float %x)
  %r = call reassoc float @llvm.log(float %e)
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
