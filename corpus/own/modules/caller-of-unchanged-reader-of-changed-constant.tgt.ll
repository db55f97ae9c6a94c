@k = private constant i32 2
define i32 @g() {
  %r = load i32, ptr @k
  ret i32 %r
}

define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
