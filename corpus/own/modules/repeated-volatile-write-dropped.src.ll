; A callee that only writes may still do so with a volatile store.
define internal void @f(ptr %p) memory(write) nounwind {
  store volatile i32 1, ptr %p
  ret void
}
define void @main(ptr noundef %p) {
  call void @f(ptr %p)
  call void @f(ptr %p)
  ret void
}
; EXPECT: incorrect
