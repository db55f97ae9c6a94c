; EXPECT: unknown
; The transform is correct, but the model cannot show that.
; The name of a private constant means nothing.
@a = private unnamed_addr constant [2 x i8] c"x\00"
declare void @g(ptr)
define void @f() {
  call void @g(ptr @a)
  ret void
}
