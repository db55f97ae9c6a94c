; The caller promises not to synchronise.
; EXPECT: incorrect
define void @caller(ptr %p) nosync {
  call void @f(ptr %p)
  ret void
}
define void @f(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}
