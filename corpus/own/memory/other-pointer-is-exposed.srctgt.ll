; The result can no longer be made into a pointer to what %p points to.
; EXPECT: unknown
@g = global i64 0
define i64 @src(ptr %p, ptr %q) {
  %k = ptrtoaddr ptr %q to i64
  store i64 %k, ptr @g
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
define i64 @tgt(ptr %p, ptr %q) {
  %k = ptrtoint ptr %q to i64
  store i64 %k, ptr @g
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}
