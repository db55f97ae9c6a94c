; EXPECT: unknown
; The transform is correct, but the model cannot show that.
; The freeze comes after @g has answered and may pick that value. @f returns, so the source can always reach UB.
target triple = "x86_64-unknown-linux-gnu"
declare i8 @g() willreturn nounwind
declare void @f(i8) willreturn nounwind
define i8 @src() {
  %a = call i8 @g()
  %b = freeze i8 %a
  %x = freeze i8 poison
  call void @f(i8 %x)
  %c = icmp ne i8 %x, %b
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt() {
  %a = call i8 @g()
  call void @f(i8 0)
  ret i8 1
}
