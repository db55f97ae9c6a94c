; EXPECT: correct
; A copy into a slot becomes a load of the one field that is read.
declare void @out(i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @src(ptr %p, i32 noundef %n) {
entry:
  %a = alloca [8 x i8], align 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr align 8 %p, i64 8, i1 false)
  %b = getelementptr i8, ptr %a, i64 4
  %v = load i32, ptr %b
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %b = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %b, align 4
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
