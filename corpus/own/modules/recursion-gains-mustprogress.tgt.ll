define void @f() mustprogress {
  call void @f()
  ret void
}
