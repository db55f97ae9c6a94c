; EXPECT: correct
; Every iteration overwrites the store, and both exits make the last one.
define void @src(ptr noundef %p, i32 noundef %n, i32 noundef %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  %found = icmp eq i32 %i, %stop
  br i1 %found, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
early:
  ret void
exit:
  ret void
}

define void @tgt(ptr noundef %p, i32 noundef %n, i32 noundef %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %stop
  br i1 %found, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
early:
  store i32 %i, ptr %p
  ret void
exit:
  store i32 %i, ptr %p
  ret void
}
