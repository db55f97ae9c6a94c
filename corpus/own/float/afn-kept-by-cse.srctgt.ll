; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The exact call becomes the `afn` one, which may give any approximation (CSE must intersect the flags).
define float @src(float noundef %a, ptr %p) {
  %r = call afn float @llvm.sin.f32(float %a)
  store float %r, ptr %p
  %s = call float @llvm.sin.f32(float %a)
  ret float %s
}

define float @tgt(float noundef %a, ptr %p) {
  %r = call afn float @llvm.sin.f32(float %a)
  store float %r, ptr %p
  ret float %r
}
