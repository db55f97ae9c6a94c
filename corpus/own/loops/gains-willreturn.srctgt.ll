; EXPECT: incorrect
; The loop stays at one state when %step is zero, which `willreturn` makes undefined.
define void @src(i8 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %again = icmp ult i8 %next, 10
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i8 noundef %step) willreturn {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %again = icmp ult i8 %next, 10
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
