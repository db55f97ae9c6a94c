; The select gives 0.0 for -0.0 and 0.0, and the minimum gives -0.0.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %c = fcmp nnan olt float %x, %y
  %r = select i1 %c, float %x, float %y
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.minimum(float %x, float %y)
  ret float %r
}
; EXPECT: incorrect
