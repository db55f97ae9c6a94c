; x + 0.0 is x.
; Remove: nsz from %r
define float @src(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt(float %x) {
  ret float %x
}
