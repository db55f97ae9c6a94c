; EXPECT: bounded
; The transform is incorrect, but the model cannot show that.
; @g may unwind at iteration 50,000, so the source is defined for %b = true, where the target is UB.
declare void @g() memory(none) willreturn
define void @src(i1 noundef %b) mustprogress {
entry:
  br i1 %b, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %hit = icmp eq i32 %i, 50000
  br i1 %hit, label %call, label %latch
call:
  call void @g()
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @tgt(i1 noundef %b) mustprogress {
entry:
  br i1 %b, label %dead, label %exit
dead:
  unreachable
exit:
  ret void
}
