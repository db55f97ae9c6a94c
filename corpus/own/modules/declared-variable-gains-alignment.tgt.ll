@g = external global i32, align 64
define ptr @f() {
  ret ptr @g
}
