; EXPECT: unknown
; LangRef, Undefined Values: an undef "can arbitrarily change its value over its live range". With %a undef the source
; gives a zero or NaN, the target any float.
define float @src(float %a, float noundef %b, float noundef %d) {
  %r = fmul reassoc float %a, 0.0
  ret float %r
}
define float @tgt(float %a, float noundef %b, float noundef %d) {
  %r = fsub reassoc float %a, %a
  ret float %r
}

