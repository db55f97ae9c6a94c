; The load may be valid, since the integer may be the address of an object. The target then returns 0 for every
; address.
; EXPECT: incorrect

define i8 @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  %i = trunc i64 %x to i8
  ret i8 %i
}

define i8 @tgt(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  %i = trunc i64 %x to i8
  ret i8 0
}
