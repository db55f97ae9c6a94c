@also = alias void (ptr), ptr @h
define void @f(ptr %p) nosync {
  call void @also(ptr %p)
  ret void
}
define void @h(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  ret void
}
