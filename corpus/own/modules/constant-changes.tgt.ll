@c = private constant i8 2

declare void @use(ptr)

define void @f() {
  call void @use(ptr @c)
  ret void
}
