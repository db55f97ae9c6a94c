; EXPECT: unknown
; LangRef: deopt bundles "make the call sites they're attached to at least readonly. They read ... the entire visible
; heap".
define void @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @k, i64 4, i1 false) ["deopt"()]
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @k, i64 4, i1 false) ["deopt"()]
  store i32 2, ptr %p
  ret void
}

@k = constant i32 7
