; EXPECT: incorrect
define i1 @src(i8 %x, i8 %c1, i8 %c2) {
  %q = udiv i8 %x, %c1
  %r = icmp ult i8 %q, %c2
  ret i1 %r
}

define i1 @tgt(i8 %x, i8 %c1, i8 %c2) {
  %c = mul i8 %c1, %c2
  %r = icmp ult i8 %x, %c
  ret i1 %r
}
