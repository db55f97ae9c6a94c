@kept = global ptr null
define void @f(ptr captures(none) %p) {
  call void @h(ptr %p)
  ret void
}
define void @h(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}
