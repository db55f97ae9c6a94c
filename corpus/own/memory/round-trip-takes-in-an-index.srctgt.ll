; @h has gone into %b by way of an index, so the store is defined.
; EXPECT: unknown
@h = global i32 0
define i32 @src() {
  %y = ptrtoint ptr @h to i64
  %g = getelementptr i8, ptr null, i64 %y
  %a = ptrtoint ptr %g to i64
  %b = inttoptr i64 %a to ptr
  store i32 1, ptr %b
  ret i32 1
}
define i32 @tgt() {
  %y = ptrtoint ptr @h to i64
  %g = getelementptr i8, ptr null, i64 %y
  %a = ptrtoint ptr %g to i64
  %b = inttoptr i64 %a to ptr
  store i32 1, ptr %b
  ret i32 2
}
