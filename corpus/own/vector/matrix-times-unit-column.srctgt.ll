; The product is the second column.
; EXPECT: correct
define <2 x i8> @src(<4 x i8> noundef %m) {
  %r = call <2 x i8> @llvm.matrix.multiply(<4 x i8> %m, <2 x i8> <i8 0, i8 1>, i32 2, i32 2, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt(<4 x i8> noundef %m) {
  %r = shufflevector <4 x i8> %m, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}
