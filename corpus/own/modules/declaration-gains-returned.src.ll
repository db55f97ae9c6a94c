; EXPECT: incorrect
; @g need not return its argument.
declare i32 @g(i32)
define void @f(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret void
}
