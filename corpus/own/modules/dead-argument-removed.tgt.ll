define internal i8 @first(i8 %x) {
  ret i8 %x
}

define i8 @f(i8 %x) {
  %r = call i8 @first(i8 %x)
  ret i8 %r
}
