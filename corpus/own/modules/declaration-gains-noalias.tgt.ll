declare void @g(ptr noalias, ptr)
define void @f(ptr %p) {
  call void @g(ptr %p, ptr %p)
  ret void
}
