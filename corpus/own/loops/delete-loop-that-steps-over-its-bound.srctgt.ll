; For an odd bound the source never ends, which is defined.
; EXPECT: incorrect
define i32 @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 4
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %next
}
define i32 @tgt(i32 noundef %n) {
  ret i32 %n
}
