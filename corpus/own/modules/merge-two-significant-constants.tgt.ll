@c = internal constant i32 7
declare void @take(ptr, ptr)
define void @f() {
  call void @take(ptr @c, ptr @c)
  ret void
}
