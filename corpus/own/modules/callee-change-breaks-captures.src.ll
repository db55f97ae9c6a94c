; Any pointer refines poison, but the caller promises that this one is not kept.
; EXPECT: incorrect
@kept = global ptr null
define void @f(ptr captures(none) %p) {
  call void @h(ptr %p)
  ret void
}
define void @h(ptr %p) {
  store ptr poison, ptr @kept
  ret void
}
