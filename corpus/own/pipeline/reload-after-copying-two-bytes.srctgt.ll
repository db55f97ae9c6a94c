; EXPECT: incorrect
; The store may overlap half of what was loaded.
define i16 @src(ptr %from, ptr %to, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tag = load i16, ptr %from, align 1
  store i16 %tag, ptr %to, align 1
  %again = load i16, ptr %from, align 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end

end:
  ret i16 %again
}

define i16 @tgt(ptr %from, ptr %to, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tag = load i16, ptr %from, align 1
  store i16 %tag, ptr %to, align 1
  %again = add i16 %tag, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end

end:
  ret i16 %again
}
