define internal i32 @0() {
  ret i32 2
}
declare void @take(ptr)
define void @f() {
  call void @take(ptr @0)
  ret void
}
