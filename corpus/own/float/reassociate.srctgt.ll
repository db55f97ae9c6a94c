; reassoc allows any expression that is equal over the reals.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %x, %z
  %b = fmul reassoc float %y, %z
  %r = fadd reassoc float %a, %b
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc float %x, %y
  %r = fmul reassoc float %s, %z
  ret float %r
}
; EXPECT: correct
