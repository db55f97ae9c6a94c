; The transform is wrong: the caller promises not to synchronise.
; EXPECT: unknown
@also = alias void (ptr), ptr @h
define void @f(ptr %p) nosync {
  call void @also(ptr %p)
  ret void
}
define void @h(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}
