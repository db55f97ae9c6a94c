; EXPECT: incorrect
; Without inbounds the base may lie before the slot.
declare void @use(ptr)
declare ptr @get()

define i32 @src(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  store i32 %x, ptr %a
  %b = getelementptr nuw i8, ptr %z, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(i32 noundef %n, i32 %x) {
entry:
  %a = alloca i32
  call void @use(ptr %a)
  %z = call ptr @get()
  store i32 %x, ptr %a
  %b = getelementptr nuw i8, ptr %z, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}
