; The first call may hold the release fence that orders the store for the thread that gets the slot.
; EXPECT: unknown
declare void @g()
define void @src(ptr %p) {
  %m = alloca i32
  store i32 1, ptr %m
  call void @g()
  store atomic ptr %m, ptr %p monotonic, align 8
  call void @g()
  ret void
}
define void @tgt(ptr %p) {
  %m = alloca i32
  call void @g()
  store i32 1, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  call void @g()
  ret void
}
