; Once @0 is gone, the function that was @1 is @0.
; EXPECT: correct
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
