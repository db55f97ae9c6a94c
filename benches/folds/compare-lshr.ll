; x >> c1 <u c2 is x <u c2 << c1.
; Instance: %c1 = 3, %c2 = 13
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.s = shl iN %c2, %c1
  %if.p = lshr iN %if.s, %c1
  %if.q = icmp eq iN %if.p, %c2
  call void @llvm.assume(i1 %if.q)
  %a = lshr iN %x, %c1
  %r = icmp ult iN %a, %c2
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = shl iN %c2, %c1
  %r = icmp ult iN %x, %c
  ret i1 %r
}
