; EXPECT: incorrect
; LangRef, byval: "a hidden copy of the pointee is made ... so the callee is unable to modify the value in the
; caller". The target does not write *%p.
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr byval(i32) %p, i8 0, i64 4, i1 false)
  ret void
}

