@b = private unnamed_addr constant [2 x i8] c"x\00"
declare void @g(ptr)
define void @f() {
  call void @g(ptr @b)
  ret void
}
