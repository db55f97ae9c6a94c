; Only the unused addition has `reassoc`. The one that is rewritten does not.
; The true verdict is not correct.
; EXPECT: unknown
define float @src(float noundef %a, float noundef %b) {
  %dead = fadd reassoc float %a, %b
  %s = fadd float %a, %b
  %r = fsub reassoc float %s, %b
  ret float %r
}
define float @tgt(float noundef %a, float noundef %b) {
  ret float %a
}
