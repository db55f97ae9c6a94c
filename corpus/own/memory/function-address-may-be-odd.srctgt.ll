; EXPECT: incorrect
; A function with no stated alignment may lie anywhere.
declare void @g(ptr)

define i1 @src() {
  %r = trunc i64 ptrtoint (ptr @g to i64) to i1
  ret i1 %r
}

define i1 @tgt() {
  ret i1 false
}
