; A set such as `and undef, 1` gives the target more values.
; EXPECT: incorrect
declare i8 @g()
define i8 @src() {
  %x = call i8 @g()
  ret i8 %x
}
define i8 @tgt() {
  %x = call i8 @g()
  %a = add i8 %x, %x
  %b = sub i8 %a, %x
  ret i8 %b
}
