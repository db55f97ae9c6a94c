; A pointer from inttoptr may access the object at its address. One that is based on null may access nothing.
; EXPECT: incorrect

define i8 @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(i64 noundef %x) {
  %p = getelementptr i8, ptr null, i64 %x
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}
