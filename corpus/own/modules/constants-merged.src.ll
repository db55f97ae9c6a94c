; EXPECT: correct
; Constants with `unnamed_addr` and the same initialiser can be merged (Global Variables).
@a = private unnamed_addr constant [2 x i8] c"x\00"
@b = private unnamed_addr constant [2 x i8] c"x\00"
declare void @g(ptr, ptr)
define void @f() {
  call void @g(ptr @a, ptr @b)
  ret void
}
