; EXPECT: incorrect
; Passing a `captures(none)` parameter on is UB only if the callee captures it.
declare void @g(ptr)

define void @src(ptr captures(none) %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr captures(none) %p) {
  call void @g(ptr poison)
  ret void
}
