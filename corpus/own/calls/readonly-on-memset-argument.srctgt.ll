; The fill writes through its argument.
; EXPECT: incorrect
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr readnone %p, i8 0, i64 4, i1 false)
  ret void
}
