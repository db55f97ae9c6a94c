; Without NaNs, and with the sign of zero free, a comparison and a select are a minimum.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %c = fcmp nnan olt float %x, %y
  %r = select nsz i1 %c, float %x, float %y
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.minimum(float %x, float %y)
  ret float %r
}
; EXPECT: correct
