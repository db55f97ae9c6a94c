declare void @ext()
define void @g() nocallback {
  call void @ext()
  ret void
}
define void @f() norecurse {
  call void @g()
  ret void
}
