; The result has the alignment that is asked for, or is null.
; EXPECT: correct
declare ptr @al(i64 allocalign)
define ptr @src() {
  %p = call ptr @al(i64 32)
  ret ptr %p
}
define ptr @tgt() {
  %p = call align 32 ptr @al(i64 32)
  ret ptr %p
}
