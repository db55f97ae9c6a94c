; The flag lets later passes change the result, so adding it is not proved.
define float @src(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}
; EXPECT: unknown
