; EXPECT: incorrect
; The source may never reach the hoisted call, which may be UB.
declare void @out(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @spin() memory(none) nounwind

define i32 @src(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @spin()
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
  call void @spin()
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
