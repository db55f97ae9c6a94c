; Returning the address as a number captures it.
define i64 @src(ptr noundef %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

define i64 @tgt(ptr noundef captures(none) %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}
; EXPECT: incorrect
