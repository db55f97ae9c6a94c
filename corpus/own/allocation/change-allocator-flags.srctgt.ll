; An argument with no stated role may mean anything.
; EXPECT: unknown
declare ptr @get(i64, i32) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
define ptr @src() {
  %p = call ptr @get(i64 8, i32 0)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @get(i64 8, i32 1)
  ret ptr %p
}
