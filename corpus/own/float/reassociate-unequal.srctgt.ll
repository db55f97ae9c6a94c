; The two differ over the reals, so no rule proves it.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %s = fsub reassoc float %y, %z
  %r = fadd reassoc float %x, %s
  ret float %r
}
; EXPECT: unknown
