; The promise was about the slot's earlier lifetime.
; EXPECT: incorrect
define i32 @src(ptr %p, ptr %q) {
  %a=alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  %s=call ptr @llvm.invariant.start.p0(i64 4,ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  %v=load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  %a=alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  %s=call ptr @llvm.invariant.start.p0(i64 4,ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  %v=load i32, ptr %a
  ret i32 1
}
