; x -nsw y <s 0 is x <s y.
; Remove: nsw from %a
define i1 @src(iN %x, iN %y) {
  %a = sub nsw iN %x, %y
  %r = icmp slt iN %a, 0
  ret i1 %r
}
define i1 @tgt(iN %x, iN %y) {
  %r = icmp slt iN %x, %y
  ret i1 %r
}
