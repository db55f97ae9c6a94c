; With dereferenceable(4), writable makes the call store four bytes back to a constant, which is UB. Without it,
; writable covers no bytes.
; EXPECT: incorrect
declare void @f(ptr)
@g = constant i32 0

define void @src() {
  call void @f(ptr writable  @g)
  ret void
}

define void @tgt() {
  call void @f(ptr writable dereferenceable(4) @g)
  ret void
}
