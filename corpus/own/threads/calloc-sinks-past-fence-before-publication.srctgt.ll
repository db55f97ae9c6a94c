; The fence no longer orders the zeros for the thread that gets the block.
; EXPECT: unknown
declare ptr @calloc(i64, i64)
define ptr @src() {
  %m = call ptr @calloc(i64 1, i64 4)
  fence release
  ret ptr %m
}
define ptr @tgt() {
  fence release
  %m = call ptr @calloc(i64 1, i64 4)
  ret ptr %m
}
