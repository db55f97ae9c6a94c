; Another thread may write after the fence.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  fence release
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  fence release
  %v = load i32, ptr %p
  ret i32 %v
}
