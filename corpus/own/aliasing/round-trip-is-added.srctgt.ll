; A pointer that is cast to a number and back is still based on itself.
; EXPECT: correct
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %r = inttoptr i64 %n to ptr
  %v = load i8, ptr %r
  ret i8 %v
}
