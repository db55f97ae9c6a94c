; The target hands out the other function.
; EXPECT: incorrect
define internal i32 @0() {
  ret i32 1
}
define internal i32 @1() {
  ret i32 2
}
declare void @take(ptr)
define void @f() {
  call void @take(ptr @1)
  ret void
}
