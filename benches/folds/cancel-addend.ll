; x +nuw z <u y +nuw z is x <u y.
; Remove: nuw from %a %b
define i1 @src(iN %x, iN %y, iN %z) {
  %a = add nuw iN %x, %z
  %b = add nuw iN %y, %z
  %r = icmp ult iN %a, %b
  ret i1 %r
}
define i1 @tgt(iN %x, iN %y, iN %z) {
  %r = icmp ult iN %x, %y
  ret i1 %r
}
