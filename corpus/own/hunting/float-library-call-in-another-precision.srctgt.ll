; The dropped call is no difference in itself, since LLVM knows @cabsf by its name.
; EXPECT: unknown
declare float @cabsf(float, float)

define float @src(float %re, float %im) {
  %r = call fast float @cabsf(float %re, float %im)
  ret float %r
}

define float @tgt(float %re, float %im) {
  %r = call fast float @llvm.fabs(float %re)
  %is_real = fcmp fast oeq float %im, 0.0
  br i1 %is_real, label %real, label %complex
real:
  ret float %r
complex:
  %whole = call fast float @cabsf(float %re, float %im)
  ret float %whole
}
