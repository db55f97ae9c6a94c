; A set such as `and undef, 1` gives the target more values.
; EXPECT: incorrect
define void @src(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}
define void @tgt(ptr %p, i8 %x) {
  %a = add i8 %x, %x
  %b = sub i8 %a, %x
  store i8 %b, ptr %p
  ret void
}
