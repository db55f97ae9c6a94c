declare void @keep(ptr)
define internal void @other() {
  ret void
}
define void @f() {
  call void @keep(ptr @other)
  ret void
}
