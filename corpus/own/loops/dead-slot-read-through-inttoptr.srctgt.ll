; The load gives poison, which only the target passes on.
; EXPECT: incorrect
declare void @use(i32)
define i32 @src(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [0,%entry],[%j,%loop]
  call void @llvm.lifetime.start.p0(ptr %a)
  %z = ptrtoint ptr %a to i64
  %p = inttoptr i64 %z to ptr
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  %w = load i32, ptr %p
  call void @use(i32 1)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
define i32 @tgt(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [0,%entry],[%j,%loop]
  call void @llvm.lifetime.start.p0(ptr %a)
  %z = ptrtoint ptr %a to i64
  %p = inttoptr i64 %z to ptr
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  %w = load i32, ptr %p
  call void @use(i32 %w)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
