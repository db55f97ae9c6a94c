; EXPECT: incorrect
; @f(5) is 0 in the source and 5 in the target.
define i8 @g(i8 range(i8 0, 1) %x) {
  ret i8 0
}
define i8 @f(i8 noundef %x) {
  %r = call i8 @g(i8 %x)
  ret i8 %r
}
