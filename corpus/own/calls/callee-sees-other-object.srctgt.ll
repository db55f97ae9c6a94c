; The callee may look at the address it is given. In the source that can never equal %out, and in the target it does.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @build(ptr)
define void @src(ptr noalias noundef writable dead_on_unwind align 8 dereferenceable(32) %out) {
  %tmp = alloca [32 x i8], align 8
  call void @build(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %tmp, i64 32, i1 false)
  ret void
}
define void @tgt(ptr noalias noundef writable dead_on_unwind align 8 dereferenceable(32) %out) {
  call void @build(ptr %out)
  ret void
}
