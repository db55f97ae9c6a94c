; (x | c1) & c2 is x & c2.
; Instance: %c1 = 9, %c2 = 100
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = and iN %c1, %c2
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = or iN %x, %c1
  %r = and iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %r = and iN %x, %c2
  ret iN %r
}
