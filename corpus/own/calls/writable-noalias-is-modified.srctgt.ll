; `writable` stores its bytes back on entry, so no other pointer may read those of a `noalias` parameter.
; EXPECT: correct
define i8 @src(ptr noalias writable dereferenceable(1) %r, ptr noundef %t) {
  %v = load i8, ptr %t
  ret i8 %v
}
define i8 @tgt(ptr noalias writable dereferenceable(1) %r, ptr noundef %t) {
  %old = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %old, ptr %r, i64 1, i1 false)
  store i8 0, ptr %r
  %v = load i8, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %old, i64 1, i1 false)
  ret i8 %v
}
