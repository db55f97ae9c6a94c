; A sum that may overflow reaches a branch in a callee.

define i1 @is_small(i8 %value) {
entry:
  %test = icmp slt i8 %value, 10
  br i1 %test, label %yes, label %no
yes:
  ret i1 true
no:
  ret i1 false
}

define i1 @f(i8 %x) {
entry:
  %sum = add nsw i8 %x, %x
  %small = call i1 @is_small(i8 %sum)
  ret i1 %small
}
