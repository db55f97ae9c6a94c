; EXPECT: incorrect
; @addr may return the address as a number, and @ui may write through inttoptr of it, which is based on %a.
declare i64 @addr(ptr) memory(none) willreturn nounwind
declare void @ui(i64)
define void @src(ptr %a) {
  %i = call i64 @addr(ptr %a)
  call void @ui(i64 %i)
  ret void
}

define void @tgt(ptr readonly %a) {
  %i = call i64 @addr(ptr %a)
  call void @ui(i64 %i)
  ret void
}
