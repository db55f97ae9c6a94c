; It may rule out the input on which the two differ.
; EXPECT: unknown
define i1 @src(i8 novel %x) {
  %r = icmp eq i8 %x, 0
  ret i1 %r
}
define i1 @tgt(i8 novel %x) {
  ret i1 false
}
