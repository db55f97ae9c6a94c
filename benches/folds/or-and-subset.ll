; (x | c1) & c2 is c2.
; Instance: %c1 = 59, %c2 = 18
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = and iN %c1, %c2
  %if.q = icmp eq iN %if.p, %c2
  call void @llvm.assume(i1 %if.q)
  %a = or iN %x, %c1
  %r = and iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  ret iN %c2
}
