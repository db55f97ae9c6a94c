; EXPECT: correct
; A call that only computes is hoisted out of a loop that is sure to make it.
declare void @out(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn

define i32 @src(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @pure(i32 %x)
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(i32 noundef %n, i32 %x) {
entry:
  %v = call i32 @pure(i32 %x)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
