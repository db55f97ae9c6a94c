@g.1 = internal global i32 1
define i32 @f(i32 %x) {
  %old = load i32, ptr @g.1
  store i32 %x, ptr @g.1
  %r = add i32 %old, 3
  ret i32 %r
}
