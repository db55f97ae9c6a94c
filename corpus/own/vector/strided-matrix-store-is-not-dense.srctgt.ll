; The source leaves a gap between its columns.
; EXPECT: incorrect
define void @src(ptr %p, <4 x i16> %m) {
  call void @llvm.matrix.column.major.store(<4 x i16> %m, ptr %p, i64 3, i1 false, i32 2, i32 2)
  ret void
}
define void @tgt(ptr %p, <4 x i16> %m) {
  store <4 x i16> %m, ptr %p, align 2
  ret void
}
