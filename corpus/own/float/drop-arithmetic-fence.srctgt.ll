; The fence keeps the two additions from being reassociated with each other. The target allows it.
; The true verdict is not correct.
; EXPECT: unknown
define float @src(float %a, float %b, float %c) {
  %x = fadd reassoc nsz float %a, %b
  %f = call float @llvm.arithmetic.fence.f32(float %x)
  %y = fadd reassoc nsz float %f, %c
  ret float %y
}
define float @tgt(float %a, float %b, float %c) {
  %x = fadd reassoc nsz float %a, %b
  %y = fadd reassoc nsz float %x, %c
  ret float %y
}
