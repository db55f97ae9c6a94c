; EXPECT: correct
; The loop runs for ever when %n is odd, which `mustprogress` makes undefined.
define void @src(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) mustprogress {
entry:
  ret void
}
