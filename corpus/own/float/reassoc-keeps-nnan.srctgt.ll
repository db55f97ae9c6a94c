; EXPECT: unknown
; LangRef, Rewrite-based flags: whether a flag like nnan is on the rewritten instructions "is based on whether or not
; it is possible for said instruction to have a NaN input or output, given the original flags". With a = 0, b = d =
; 2^100 the source gives 0; the target has inf*0, poison.
define float @src(float noundef %a, float noundef %b, float noundef %d) {
  %u = fmul reassoc nnan float %a, %b
  %r = fmul reassoc nnan float %u, %d
  ret float %r
}
define float @tgt(float noundef %a, float noundef %b, float noundef %d) {
  %u = fmul reassoc nnan float %b, %d
  %r = fmul reassoc nnan float %u, %a
  ret float %r
}

