; EXPECT: incorrect
; The allocator gets another arena.
declare ptr @g(ptr, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="g"
define ptr @src(ptr %a, ptr %b) {
  %p = call ptr @g(ptr %a, i64 1)
  ret ptr %p
}

define ptr @tgt(ptr %a, ptr %b) {
  %p = call ptr @g(ptr %b, i64 1)
  ret ptr %p
}
