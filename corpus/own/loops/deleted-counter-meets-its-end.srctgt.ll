; EXPECT: correct
; The end is even, so the counter does not step over it.
define i32 @src(i32 noundef %n) {
entry:
  %end = shl i32 %n, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
define i32 @tgt(i32 noundef %n) {
  %end = shl i32 %n, 1
  ret i32 %end
}
