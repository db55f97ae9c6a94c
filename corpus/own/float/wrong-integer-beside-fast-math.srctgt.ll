; No fast-math flag has a bearing on the integer result.
; The true verdict is incorrect.
; EXPECT: unknown
define i32 @src(i32 %i, float %x, ptr %p) {
  %r = fmul contract float %x, %x
  store float %r, ptr %p
  ret i32 %i
}
define i32 @tgt(i32 %i, float %x, ptr %p) {
  %r = fmul contract float %x, %x
  store float %r, ptr %p
  ret i32 0
}
