; align on a result asks for nothing. It makes a misaligned block poison.
; EXPECT: correct
declare ptr @malloc(i64)
define ptr @src() {
  %p = call align 64 ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
