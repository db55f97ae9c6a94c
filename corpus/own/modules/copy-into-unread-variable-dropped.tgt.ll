define void @f(ptr %p) {
  ret void
}
