; The promise is true, but an intrinsic is not held to it.
; EXPECT: unknown
define void @src(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 1, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset(ptr initializes((0, 1)) %p, i8 0, i64 1, i1 false)
  ret void
}
