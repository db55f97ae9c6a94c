; Nothing says that the address is a multiple of 4.
; EXPECT: incorrect

define i8 @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q, align 1
  ret i8 %v
}

define i8 @tgt(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q, align 4
  ret i8 %v
}
