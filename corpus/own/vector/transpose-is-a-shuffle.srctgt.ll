; Each column of the result is a row of the 2 by 3 matrix.
; EXPECT: correct
define <6 x i8> @src(<6 x i8> %m) {
  %r = call <6 x i8> @llvm.matrix.transpose(<6 x i8> %m, i32 2, i32 3)
  ret <6 x i8> %r
}
define <6 x i8> @tgt(<6 x i8> %m) {
  %r = shufflevector <6 x i8> %m, <6 x i8> poison, <6 x i32> <i32 0, i32 2, i32 4, i32 1, i32 3, i32 5>
  ret <6 x i8> %r
}
