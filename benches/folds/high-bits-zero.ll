; (x & c1) == 0 is x <u -c1.
; Instance: %c1 = -16
define i1 @src(iN %x, iN noundef %c1) {
  %if.n = sub iN 0, %c1
  %if.p = call iN @llvm.ctpop(iN %if.n)
  %if.q = icmp eq iN %if.p, 1
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = icmp eq iN %a, 0
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1) {
  %c = sub iN 0, %c1
  %r = icmp ult iN %x, %c
  ret i1 %r
}
