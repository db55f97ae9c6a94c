; EXPECT: correct
define i1 @src(i8 %x) {
  %q = udiv i8 %x, 6
  %r = icmp ult i8 %q, 11
  ret i1 %r
}

define i1 @tgt(i8 %x) {
  %r = icmp ult i8 %x, 66
  ret i1 %r
}
