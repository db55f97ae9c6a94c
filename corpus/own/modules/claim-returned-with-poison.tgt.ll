define i8 @g(i8 returned range(i8 0, 1) %x) {
  ret i8 0
}
define i8 @f(i8 noundef %x) {
  %r = call i8 @g(i8 %x)
  ret i8 %x
}
