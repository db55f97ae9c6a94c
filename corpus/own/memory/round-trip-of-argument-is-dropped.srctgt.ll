; The caller may have computed %p from another object's address, which only the cast can reach.
; EXPECT: unknown
define i32 @src(ptr noundef %p) {
  %a = ptrtoint ptr %p to i64
  %b = inttoptr i64 %a to ptr
  %v = load i32, ptr %b
  ret i32 %v
}
define i32 @tgt(ptr noundef %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
