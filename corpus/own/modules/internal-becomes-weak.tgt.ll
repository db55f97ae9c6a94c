define weak i32 @g() {
  ret i32 2
}

define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
