; EXPECT: incorrect
; The call may pass 8 to 15.
define internal i32 @next(i32 noundef %k) {
  %r = add i32 %k, 1
  ret i32 %r
}

define i32 @total(ptr %p, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at, !noundef !{}
  %low = and i32 %v, 15
  %x = call i32 @next(i32 noundef %low)
  %sum.next = add i32 %sum, %x
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %end

end:
  ret i32 %sum.next
}
