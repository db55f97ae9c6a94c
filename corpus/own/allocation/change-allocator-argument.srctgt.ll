; Sized delete must get the size that was allocated. For a 64-byte object only the source is defined.
; The true verdict is not correct.
; EXPECT: unknown
declare void @_ZdlPvm(ptr, i64)
define void @src(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 64)
  ret void
}
define void @tgt(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 8)
  ret void
}
