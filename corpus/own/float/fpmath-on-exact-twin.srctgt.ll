; EXPECT: unknown
; LangRef, fpmath: "the maximum acceptable error in the result of that instruction". The source returns the exact
; division, the target one with 2.5 ULP of error.
define float @src(float noundef %a, float noundef %b) {
  %u = fdiv float %a, %b, !fpmath !0
  %r = fdiv float %a, %b
  ret float %r
}
define float @tgt(float noundef %a, float noundef %b) {
  %r = fdiv float %a, %b, !fpmath !0
  ret float %r
}

!0 = !{float 2.5}
