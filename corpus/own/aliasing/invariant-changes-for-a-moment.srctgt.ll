; The byte is put back before anything can look, but the load says that it never changes.
; EXPECT: incorrect
define i8 @src(ptr %p) {
  %v = load i8, ptr %p, !noundef !{}
  %n = add i8 %v, 1
  store i8 %n, ptr %p
  store i8 %v, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p, !noundef !{}, !invariant.load !{}
  %n = add i8 %v, 1
  store i8 %n, ptr %p
  store i8 %v, ptr %p
  ret i8 %v
}
