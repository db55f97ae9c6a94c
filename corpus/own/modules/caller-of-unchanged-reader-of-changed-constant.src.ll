; EXPECT: incorrect
; Both @g and @f return 2 in place of 1, so @f must not be `correct` either.
@k = private constant i32 1
define i32 @g() {
  %r = load i32, ptr @k
  ret i32 %r
}

define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
