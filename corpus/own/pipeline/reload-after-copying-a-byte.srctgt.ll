; EXPECT: correct
; The store either misses the byte or leaves it as it was.
define i8 @src(ptr %from, ptr %to, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tag = load i8, ptr %from, align 1
  store i8 %tag, ptr %to, align 1
  %again = load i8, ptr %from, align 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end

end:
  ret i8 %again
}

define i8 @tgt(ptr %from, ptr %to, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tag = load i8, ptr %from, align 1
  store i8 %tag, ptr %to, align 1
  %again = add i8 %tag, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end

end:
  ret i8 %again
}
