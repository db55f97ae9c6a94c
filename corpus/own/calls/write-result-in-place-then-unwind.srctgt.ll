; When the callee unwinds, the source has left %out alone.
; EXPECT: incorrect
declare void @build(ptr captures(none)) memory(argmem: write) nosync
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
