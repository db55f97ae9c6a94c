; A 3 by 2 matrix has other rows.
; EXPECT: incorrect
define <6 x i8> @src(<6 x i8> %m) {
  %r = call <6 x i8> @llvm.matrix.transpose(<6 x i8> %m, i32 2, i32 3)
  ret <6 x i8> %r
}
define <6 x i8> @tgt(<6 x i8> %m) {
  %r = call <6 x i8> @llvm.matrix.transpose(<6 x i8> %m, i32 3, i32 2)
  ret <6 x i8> %r
}
