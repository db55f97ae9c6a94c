; The order of the factors matters.
; EXPECT: incorrect
define <4 x i8> @src(<4 x i8> noundef %a, <4 x i8> noundef %b) {
  %r = call <4 x i8> @llvm.matrix.multiply(<4 x i8> %a, <4 x i8> %b, i32 2, i32 2, i32 2)
  ret <4 x i8> %r
}
define <4 x i8> @tgt(<4 x i8> noundef %a, <4 x i8> noundef %b) {
  %r = call <4 x i8> @llvm.matrix.multiply(<4 x i8> %b, <4 x i8> %a, i32 2, i32 2, i32 2)
  ret <4 x i8> %r
}
