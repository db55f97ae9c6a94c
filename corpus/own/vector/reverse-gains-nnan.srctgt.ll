; EXPECT: incorrect
define <2 x float> @src(<2 x float> %v) {
  %r = call <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %v)
  ret <2 x float> %r
}
define <2 x float> @tgt(<2 x float> %v) {
  %r = call nnan <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %v)
  ret <2 x float> %r
}
