; The result has the bytes that allocsize gives it.
; EXPECT: correct
declare noalias ptr @mks(i64) allocsize(0)
define ptr @src() {
  %p = call noundef ptr @mks(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call noundef dereferenceable_or_null(8) ptr @mks(i64 8)
  ret ptr %p
}
