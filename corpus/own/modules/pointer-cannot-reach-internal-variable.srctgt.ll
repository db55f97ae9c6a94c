; The address of @count never escapes, so %p is not it.
; EXPECT: correct
@count = internal global i32 0
define i32 @src(ptr %p, i32 %x) {
  store i32 %x, ptr @count
  store i32 0, ptr %p
  %v = load i32, ptr @count
  ret i32 %v
}
define i32 @tgt(ptr %p, i32 %x) {
  store i32 %x, ptr @count
  store i32 0, ptr %p
  ret i32 %x
}
