@a = private unnamed_addr constant [2 x i8] c"x\00"
declare void @g(ptr, ptr)
define void @f() {
  call void @g(ptr @a, ptr @a)
  ret void
}
