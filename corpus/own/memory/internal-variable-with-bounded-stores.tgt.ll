target triple="x86_64-unknown-linux-gnu"
@x=internal global i32 0
@y=internal global i32 0
define void @s(){
  store i32 1, ptr @y
  ret void
}
define void @t(){
  %v=load i32, ptr @y
  store i32 %v, ptr @x
  ret void
}
define range(i32 0,2) i32 @f(){
  %v=load i32, ptr @x
  ret i32 %v
}
