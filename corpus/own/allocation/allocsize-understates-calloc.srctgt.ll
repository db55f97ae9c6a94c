; allocsize gives the least size. The block still has all 8 bytes.
; EXPECT: incorrect
declare ptr @calloc(i64, i64)
define i32 @src() {
  %p = call ptr @calloc(i64 2, i64 4) allocsize(0)
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt() {
  %p = call ptr @calloc(i64 2, i64 4) allocsize(0)
  ret i32 1
}
