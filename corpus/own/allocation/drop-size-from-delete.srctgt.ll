; The plain `operator delete` frees the same object.
; EXPECT: correct
declare void @_ZdlPvm(ptr, i64)
declare void @_ZdlPv(ptr)
define void @src(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 8)
  ret void
}
define void @tgt(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}
