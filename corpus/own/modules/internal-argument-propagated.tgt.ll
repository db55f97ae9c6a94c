define internal i8 @double(i8 %x) {
  ret i8 6
}

define i8 @f() {
  %r = call i8 @double(i8 3)
  ret i8 %r
}
