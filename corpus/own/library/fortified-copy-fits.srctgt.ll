; The check passes, so this is a plain copy.
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

define void @src(ptr %p, ptr %q) {
  %r = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 8, i64 8)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
; EXPECT: correct
