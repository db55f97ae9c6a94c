; The callee fills its argument, captures nothing, and has no other way to %out.
; EXPECT: correct
declare void @build(ptr captures(none) initializes((0, 32))) nounwind
define void @src(ptr noalias noundef writable align 8 dereferenceable(32) %out) {
  %tmp = alloca [32 x i8], align 8
  call void @build(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %tmp, i64 32, i1 false)
  ret void
}
define void @tgt(ptr noalias noundef writable align 8 dereferenceable(32) %out) {
  call void @build(ptr %out)
  ret void
}
