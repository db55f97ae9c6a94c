; malloc need not align to 64 bytes.
; EXPECT: incorrect
declare ptr @malloc(i64)
define ptr @src() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call align 64 ptr @malloc(i64 8)
  ret ptr %p
}
