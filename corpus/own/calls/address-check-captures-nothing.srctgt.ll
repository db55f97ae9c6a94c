; The address picks between two paths with the same result, as in a check for overlap.
; EXPECT: correct

define i8 @src(ptr noundef captures(none) %p, i64 noundef %n) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noundef captures(none) %p, i64 noundef %n) {
  %i = ptrtoint ptr %p to i64
  %c = icmp ult i64 %i, %n
  br i1 %c, label %low, label %high
low:
  %v = load i8, ptr %p
  ret i8 %v
high:
  %w = load i8, ptr %p
  ret i8 %w
}
