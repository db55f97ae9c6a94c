@a = internal global i32 2
@p = global ptr @a
define i32 @f() {
  ret i32 1
}
