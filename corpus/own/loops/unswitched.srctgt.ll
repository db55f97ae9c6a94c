; EXPECT: correct
; The branch moves before the loop, and `freeze` keeps it defined when the loop does not run.
declare void @yes(i32)
declare void @no(i32)

define void @src(i1 %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %again = icmp ult i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  br i1 %c, label %then, label %else
then:
  call void @yes(i32 %i)
  br label %latch
else:
  call void @no(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @tgt(i1 %c, i32 noundef %n) {
entry:
  %frozen = freeze i1 %c
  br i1 %frozen, label %loop.us, label %loop
loop.us:
  %i.us = phi i32 [ 0, %entry ], [ %next.us, %body.us ]
  %again.us = icmp ult i32 %i.us, %n
  br i1 %again.us, label %body.us, label %exit
body.us:
  call void @yes(i32 %i.us)
  %next.us = add i32 %i.us, 1
  br label %loop.us
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  call void @no(i32 %i)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}
