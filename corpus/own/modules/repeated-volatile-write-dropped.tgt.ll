define internal void @f(ptr %p) memory(write) nounwind {
  store volatile i32 1, ptr %p
  ret void
}
define void @main(ptr noundef %p) {
  call void @f(ptr %p)
  ret void
}
