; A nobuiltin function may do anything.
declare i64 @strlen(ptr)

define i1 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p) nobuiltin
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @tgt(ptr %p) {
  %b = load i8, ptr %p
  %r = icmp eq i8 %b, 0
  ret i1 %r
}
; EXPECT: incorrect
