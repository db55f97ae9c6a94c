define i32 @scaled(ptr %q) {
  %v = load i32, ptr %q
  %w = mul i32 %v, 3
  ret i32 %w
}

define i32 @total(ptr %p, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %x = mul i32 %v, 3
  %sum.next = add i32 %sum, %x
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %end

end:
  ret i32 %sum.next
}
