declare void @g() nounwind

define void @f() {
  call void @g()
  ret void
}
