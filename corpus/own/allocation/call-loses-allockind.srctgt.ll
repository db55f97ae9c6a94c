; The transform is correct: it only drops promises.
; EXPECT: unknown
declare ptr @make(i64)
define ptr @src() {
  %p = call ptr @make(i64 8) allockind("alloc,zeroed") allocsize(0)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @make(i64 8)
  ret ptr %p
}
