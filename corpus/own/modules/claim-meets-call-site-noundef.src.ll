; EXPECT: incorrect
; The new `nonnull` makes the argument poison, and the call site's `noundef` makes that UB. The source is defined.
define void @g(ptr %p) {
  ret void
}
define void @f(ptr noundef %p) {
  call void @g(ptr noundef %p)
  ret void
}
