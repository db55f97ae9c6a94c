@a = private constant i32 2
@p = constant ptr @a
define i32 @f() {
  ret i32 1
}
