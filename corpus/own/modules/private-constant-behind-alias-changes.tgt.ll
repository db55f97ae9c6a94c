@a = internal constant i32 2
@p = alias i32, ptr @a
define i32 @f() {
  ret i32 1
}
