; Nobody can write the block before it is published.
; EXPECT: correct
declare ptr @_Znwm(i64)
define i32 @src(ptr %p) {
  %m = call ptr @_Znwm(i64 4)
  store i32 1, ptr %m
  fence release
  %v = load i32, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %m = call ptr @_Znwm(i64 4)
  store i32 1, ptr %m
  fence release
  store atomic ptr %m, ptr %p monotonic, align 8
  ret i32 1
}
