; An array value is stored element by element.
; EXPECT: correct
define i8 @src(ptr %p) {
  store [2 x i8] [i8 1, i8 2], ptr %p
  %e = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %e
  ret i8 %v
}
define i8 @tgt(ptr %p) {
  store i16 513, ptr %p, align 1
  ret i8 2
}
