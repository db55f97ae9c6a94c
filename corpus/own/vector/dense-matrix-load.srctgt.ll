; With a stride of the number of rows, the columns touch.
; EXPECT: correct
define <4 x i16> @src(ptr %p) {
  %r = call <4 x i16> @llvm.matrix.column.major.load(ptr %p, i64 2, i1 false, i32 2, i32 2)
  ret <4 x i16> %r
}
define <4 x i16> @tgt(ptr %p) {
  %r = load <4 x i16>, ptr %p, align 2
  ret <4 x i16> %r
}
