; allocsize gives the least size, so the store may be within the block.
; EXPECT: unknown
declare noalias ptr @mine(i64) allocsize(0) allockind("alloc,uninitialized") "alloc-family"="mine"
define void @src() {
  %p = call ptr @mine(i64 4)
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  ret void
}
define void @tgt() {
  %p = call ptr @mine(i64 4)
  unreachable
}
