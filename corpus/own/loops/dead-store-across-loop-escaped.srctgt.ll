; EXPECT: incorrect
; The calls in the loop may read the slot, which has escaped.
declare void @g()
declare void @use(ptr)

define i32 @src(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  store i32 %x, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @g()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}

define i32 @tgt(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @g()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}
