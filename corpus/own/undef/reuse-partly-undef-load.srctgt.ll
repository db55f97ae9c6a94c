; A set such as `and undef, 1` gives the target more values. The true verdict is incorrect.
; EXPECT: unknown
define i8 @src(ptr %p) {
  %x = load i8, ptr %p
  ret i8 %x
}
define i8 @tgt(ptr %p) {
  %x = load i8, ptr %p
  %a = add i8 %x, %x
  %b = sub i8 %a, %x
  ret i8 %b
}
