@g = global i32 0, align 1
define i32 @f() {
  %r = load i32, ptr @g, align 16
  ret i32 %r
}
