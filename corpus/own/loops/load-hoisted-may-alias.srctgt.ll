; EXPECT: incorrect
; When %in and %out are equal, each iteration loads what the one before stored.
define void @src(ptr noundef %in, ptr noundef %out, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %in
  %w = add i8 %v, 1
  store i8 %w, ptr %out
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr noundef %in, ptr noundef %out, i8 noundef %n) {
entry:
  %v = load i8, ptr %in
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %w = add i8 %v, 1
  store i8 %w, ptr %out
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
