@x=internal global i32 0
define i32 @get(){
  %v=load i32, ptr @x
  ret i32 0
}
define internal void @f(){
  store i32 1, ptr @x
  ret void
}
