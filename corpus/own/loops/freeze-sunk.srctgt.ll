; EXPECT: incorrect
; The source passes one value in every iteration, and the target freezes poison anew in each.
declare void @use(i8)

define void @src(i8 %x, i32 noundef %n) {
entry:
  %f = freeze i8 %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %f)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i8 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i8 %x
  call void @use(i8 %f)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
