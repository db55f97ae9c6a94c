; A chain of sums becomes pairs of lanes and a reduction.
define float @src(<4 x float> noundef %v) {
  %x0 = extractelement <4 x float> %v, i32 0
  %x1 = extractelement <4 x float> %v, i32 1
  %x2 = extractelement <4 x float> %v, i32 2
  %x3 = extractelement <4 x float> %v, i32 3
  %a = fadd reassoc nsz float %x0, %x1
  %b = fadd reassoc nsz float %a, %x2
  %r = fadd reassoc nsz float %b, %x3
  ret float %r
}

define float @tgt(<4 x float> noundef %v) {
  %low = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %high = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %s = fadd reassoc nsz <2 x float> %low, %high
  %r = call reassoc nsz float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %s)
  ret float %r
}
; EXPECT: correct
