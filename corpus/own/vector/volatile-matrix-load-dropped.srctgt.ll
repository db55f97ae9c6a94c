; EXPECT: unknown
; The transform is incorrect: a volatile access must stay.
define void @src(ptr %p) {
  %m = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
