; A thread that acquires the pointer synchronises with the fence, so it reads 1 in the source and races in the target.
; EXPECT: unknown
declare ptr @_Znwm(i64)
define void @src(ptr %p) {
  %m = call ptr @_Znwm(i64 4)
  store i32 1, ptr %m
  fence release
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}
define void @tgt(ptr %p) {
  %m = call ptr @_Znwm(i64 4)
  fence release
  store i32 1, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}
