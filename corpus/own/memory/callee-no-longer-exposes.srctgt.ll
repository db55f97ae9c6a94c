; A caller can no longer make a pointer of the result.
; EXPECT: unknown
define i64 @address(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}
define i64 @src(ptr %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}
define i64 @tgt(ptr %p) {
  %a = call i64 @address(ptr %p)
  ret i64 %a
}
