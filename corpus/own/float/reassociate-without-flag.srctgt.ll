; Distributing changes the rounding.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul float %x, %z
  %b = fmul float %y, %z
  %r = fadd float %a, %b
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %x, %y
  %r = fmul float %s, %z
  ret float %r
}
; EXPECT: incorrect
