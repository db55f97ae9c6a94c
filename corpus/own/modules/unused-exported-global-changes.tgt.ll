@g = constant i32 2
define void @f() {
  ret void
}
