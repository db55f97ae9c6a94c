; x * 0.0 is 0.0.
; Remove: nnan nsz from %r
define float @src(float %x) {
  %r = fmul nnan nsz float %x, 0.0
  ret float %r
}
define float @tgt(float %x) {
  ret float 0.0
}
