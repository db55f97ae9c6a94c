; It is wrong: realloc reads the block.
; EXPECT: unknown
declare ptr @realloc(ptr,i64)
define i8 @src(ptr %p) {
  %m = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %m
  ret i8 %v
}
define i8 @tgt(ptr writeonly %p) {
  %m = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %m
  ret i8 %v
}
