@a = alias i32 (), ptr @two
define i32 @one() {
  ret i32 1
}
define i32 @two() {
  ret i32 2
}
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}
