; EXPECT: incorrect
; @addr may return the address as a number, and @ui may write through inttoptr of it, which is based on %a.
declare i64 @addr(ptr) memory(none) willreturn nounwind
declare void @ui(i64)
define i32 @src(ptr noalias %a) {
  %i = call i64 @addr(ptr %a)
  store i32 1, ptr %a
  call void @ui(i64 %i)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(ptr noalias %a) {
  %i = call i64 @addr(ptr %a)
  store i32 1, ptr %a
  call void @ui(i64 %i)
  ret i32 1
}
