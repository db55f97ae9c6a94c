; Nothing calls the only function that writes the variable. The true verdict is correct.
; EXPECT: unknown
@x=internal global i32 0
define i32 @get(){
  %v=load i32, ptr @x
  ret i32 %v
}
define internal void @f(){
  store i32 1, ptr @x
  ret void
}
