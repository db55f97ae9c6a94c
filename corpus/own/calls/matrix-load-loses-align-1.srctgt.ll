; Without an align attribute, the matrix load assumes the ABI alignment of its element, so the target has UB for an
; unaligned pointer.
; EXPECT: incorrect

define <4 x i32> @src(ptr %p) {
  %r = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr align 1 %p, i64 2, i1 false, i32 2, i32 2)
  ret <4 x i32> %r
}

define <4 x i32> @tgt(ptr %p) {
  %r = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr  %p, i64 2, i1 false, i32 2, i32 2)
  ret <4 x i32> %r
}
