target triple="x86_64-unknown-linux-gnu"
@a=private unnamed_addr constant [2 x i8] c"a\00"
@b=private unnamed_addr constant [2 x i8] c"a\00"
define i1 @f(){
  %z=icmp eq ptr @a,@b
  ret i1 %z
}
