; The caller can read %p from the block.
; EXPECT: incorrect
declare ptr @malloc(i64)
define ptr @src(ptr %p) {
  %m = call ptr @malloc(i64 8)
  store ptr %p, ptr %m
  ret ptr %m
}
define ptr @tgt(ptr captures(none) %p) {
  %m = call ptr @malloc(i64 8)
  store ptr %p, ptr %m
  ret ptr %m
}
