; The store is dead in @h alone, but its caller promises that a plain one comes first.
; EXPECT: incorrect
define void @f(ptr %p) {
  call void @h(ptr initializes((0, 1)) %p)
  ret void
}
define void @h(ptr %p) {
  store i8 0, ptr %p
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}
