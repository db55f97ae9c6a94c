; Nothing says that this allocator leaves other memory alone.
; EXPECT: incorrect
@X = global i32 0
declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x"
@G = global ptr null
define i32 @src() {
  store i32 0, ptr @X
  %p = call ptr @al(i64 4)
  %v = load i32, ptr @X
  store ptr %p, ptr @G
  ret i32 %v
}
define i32 @tgt() {
  store i32 0, ptr @X
  %p = call ptr @al(i64 4)
  store ptr %p, ptr @G
  ret i32 0
}
