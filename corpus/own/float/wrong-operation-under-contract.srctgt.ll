; There is no multiplication to fuse, so the flag licenses nothing.
; EXPECT: incorrect
define float @src(float %x, float %y) {
  %r = fadd contract float %x, %y
  ret float %r
}
define float @tgt(float %x, float %y) {
  %r = fsub contract float %x, %y
  ret float %r
}
