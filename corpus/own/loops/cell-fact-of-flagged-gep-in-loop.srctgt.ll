; EXPECT: incorrect
; With z = a - 4 (based on the slot) %A is poison but is never loaded from; %B is %a, so the source reads 0 from it
; (LangRef, getelementptr: only inbounds/nuw make it poison). The target returns the value last stored through %B.
declare void @use(ptr)
declare ptr @get()

define i32 @src(i32 noundef %n, i32 %x, i1 %c) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  %A = getelementptr inbounds nuw i8, ptr %z, i64 4
  %B = getelementptr i8, ptr %z, i64 4
  store i32 %x, ptr %B
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %else
then:
  %u = load i32, ptr %A
  br label %join
else:
  br label %join
join:
  %w = phi i32 [%u,%then],[0,%else]
  %C0 = getelementptr i8, ptr %z, i64 4
  %C1 = getelementptr i8, ptr %C0, i64 1
  %C2 = getelementptr i8, ptr %C1, i64 -1
  %C3 = getelementptr i8, ptr %C2, i64 1
  %C4 = getelementptr i8, ptr %C3, i64 -1
  %C5 = getelementptr i8, ptr %C4, i64 1
  %C6 = getelementptr i8, ptr %C5, i64 -1
  %C7 = getelementptr i8, ptr %C6, i64 1
  %C8 = getelementptr i8, ptr %C7, i64 -1
  %C9 = getelementptr i8, ptr %C8, i64 1
  %C10 = getelementptr i8, ptr %C9, i64 -1
  %C11 = getelementptr i8, ptr %C10, i64 1
  %C12 = getelementptr i8, ptr %C11, i64 -1
  %v = load i32, ptr %C12
  %s = add i32 %v, %w
  store i32 %s, ptr %B
  store i32 0, ptr %a
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %s
}

define i32 @tgt(i32 noundef %n, i32 %x, i1 %c) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  %A = getelementptr inbounds nuw i8, ptr %z, i64 4
  %B = getelementptr i8, ptr %z, i64 4
  store i32 %x, ptr %B
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %h = phi i32 [%x,%entry],[%s,%latch]
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %w = phi i32 [%h,%then],[0,%else]
  %v = add i32 %h, 0
  %s = add i32 %v, %w
  store i32 %s, ptr %B
  store i32 0, ptr %a
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %s
}
