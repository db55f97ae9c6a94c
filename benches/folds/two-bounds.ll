; x >=u c1 && x <u c2 is x - c1 <u c2 - c1.
; Instance: %c1 = 10, %c2 = 45
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp ule iN %c1, %c2
  call void @llvm.assume(i1 %if.q)
  %a = icmp uge iN %x, %c1
  %b = icmp ult iN %x, %c2
  %r = and i1 %a, %b
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %a = sub iN %x, %c1
  %c = sub iN %c2, %c1
  %r = icmp ult iN %a, %c
  ret i1 %r
}
