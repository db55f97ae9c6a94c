; The source moves a pointer to address zero and back, so it is still based on the argument. The target's pointer is
; based on null and may access nothing.
; EXPECT: incorrect

define i8 @src(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %n = sub i64 0, %i
  %z = getelementptr i8, ptr %p, i64 %n
  %q = getelementptr i8, ptr %z, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %n = sub i64 0, %i
  %q = getelementptr i8, ptr null, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}
