declare i32 @g(i32 returned)
define void @f(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret void
}
