; Nothing but @h has gone into the integer.
; EXPECT: correct
@h = global [2 x i32] zeroinitializer
define ptr @src() {
  %p = getelementptr i8, ptr @h, i64 4
  %a = ptrtoint ptr %p to i64
  %b = inttoptr i64 %a to ptr
  ret ptr %b
}
define ptr @tgt() {
  %p = getelementptr i8, ptr @h, i64 4
  ret ptr %p
}
