; EXPECT: incorrect
; @ext may call @f again, which breaks norecurse. nocallback has no effect on a function defined in the module.
declare void @ext()
define void @g()  {
  call void @ext()
  ret void
}
define void @f()  {
  call void @g()
  ret void
}
