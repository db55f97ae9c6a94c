; EXPECT: unknown
; LangRef, arcp: "permits a / b to be considered equivalent to a * (1.0 / b)". The source returns a division without
; the flag, the target one with it.
define float @src(ptr %p, float noundef %a, float noundef %b) {
  %u = fdiv arcp float %a, %b
  %r = fdiv float %a, %b
  store float %u, ptr %p
  ret float %r
}
define float @tgt(ptr %p, float noundef %a, float noundef %b) {
  %u = fdiv float %a, %b
  %r = fdiv arcp float %a, %b
  store float %u, ptr %p
  ret float %r
}

