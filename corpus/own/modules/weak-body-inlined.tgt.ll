define weak i8 @one() {
  ret i8 1
}

define i8 @f() {
  %r = call i8 @one()
  ret i8 1
}
