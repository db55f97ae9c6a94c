; EXPECT: correct
; The product does not change in the inner loop, so the outer one computes it.
declare void @use(i32)

define void @src(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul i32 %i, %m
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %j.again = icmp ult i32 %j.next, %m
  br i1 %j.again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %i.again = icmp ult i32 %i.next, %n
  br i1 %i.again, label %outer, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul i32 %i, %m
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %j.again = icmp ult i32 %j.next, %m
  br i1 %j.again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %i.again = icmp ult i32 %i.next, %n
  br i1 %i.again, label %outer, label %exit
exit:
  ret void
}
