; EXPECT: incorrect
; With z = a - 4 (based on the slot) %A is poison but is never loaded from; %B is %a, so the source reads 0 from it
; (LangRef, getelementptr: only inbounds/nuw make it poison). The target returns the value last stored through %B.
declare void @use(ptr)
declare ptr @get()

define i32 @src(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  %A = getelementptr inbounds nuw i8, ptr %z, i64 4
  %B = getelementptr i8, ptr %z, i64 4
  store i32 %x, ptr %B
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %step, label %exit
step:
  %u = load i32, ptr %A
  br label %join
join:
  %s = add i32 %u, 1
  store i32 %s, ptr %A
  %next = add i32 %i, 1
  br label %loop
exit:
  %v = load i32, ptr %B
  ret i32 %v
}

define i32 @tgt(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  %A = getelementptr inbounds nuw i8, ptr %z, i64 4
  %B = getelementptr i8, ptr %z, i64 4
  store i32 %x, ptr %B
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %h = phi i32 [ %x, %entry ], [ %s, %join ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %step, label %exit
step:
  br label %join
join:
  %s = add i32 %h, 1
  store i32 %s, ptr %A
  %next = add i32 %i, 1
  br label %loop
exit:
  ret i32 %h
}
