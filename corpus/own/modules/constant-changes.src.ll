; EXPECT: incorrect
; @use can read the constant, which holds another value in the target.
@c = private constant i8 1

declare void @use(ptr)

define void @f() {
  call void @use(ptr @c)
  ret void
}
