define void @g(ptr nonnull %p) {
  ret void
}
define void @f(ptr noundef %p) {
  call void @g(ptr noundef %p)
  ret void
}
