; EXPECT: correct
; sdiv is udiv where neither operand is negative.
define i8 @src(i8 noundef %x, i8 noundef %y) {
  %o = or i8 %x, %y
  %c = icmp sge i8 %o, 0
  %d = sdiv i8 %x, %y
  %r = select i1 %c, i8 %d, i8 0
  ret i8 %r
}

define i8 @tgt(i8 noundef %x, i8 noundef %y) {
  %o = or i8 %x, %y
  %c = icmp sge i8 %o, 0
  %d = udiv i8 %x, %y
  %r = select i1 %c, i8 %d, i8 0
  ret i8 %r
}
