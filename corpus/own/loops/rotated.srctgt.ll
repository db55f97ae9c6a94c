; EXPECT: correct
; The test moves to the end of the loop, and a copy of it guards the entry.
declare void @use(i32)

define void @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  %any = icmp ult i32 0, %n
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %body, label %exit
exit:
  ret void
}
