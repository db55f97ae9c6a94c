@g = ifunc i32 (), ptr @r2
define ptr @r1() {
  ret ptr @a
}

define ptr @r2() {
  ret ptr @b
}
declare i32 @a()
declare i32 @b()
define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
