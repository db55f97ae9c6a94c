define void @f(ptr %p) {
  call void @h(ptr initializes((0, 1)) %p)
  ret void
}
define void @h(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}
