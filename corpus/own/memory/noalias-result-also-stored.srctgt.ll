; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The result is also reachable through @g, so it is not `noalias`.
@g = global ptr null
declare ptr @malloc(i64)
define ptr @src() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @g
  ret ptr %p
}

define noalias ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @g
  ret ptr %p
}
