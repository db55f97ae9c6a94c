; Nothing ends the invariant, so the callee leaves %p as it is.
; EXPECT: correct
declare void @g()
define i32 @src(ptr %p) {
  store i32 4, ptr %p
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @g()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 4, ptr %p
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @g()
  ret i32 4
}
