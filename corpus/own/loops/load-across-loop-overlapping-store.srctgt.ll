; EXPECT: incorrect
; The store in the loop overlaps the last byte that is loaded.
define i32 @src(ptr %p, i32 noundef %n, i32 %x) {
entry:
  store i32 %x, ptr %p
  %r = getelementptr i8, ptr %p, i64 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %r, align 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p, i32 noundef %n, i32 %x) {
entry:
  store i32 %x, ptr %p
  %r = getelementptr i8, ptr %p, i64 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %r, align 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}
