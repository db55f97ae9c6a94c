; (x & c1) | c2 is x | c2.
; Instance: %c1 = -11, %c2 = 27
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = or iN %c1, %c2
  %if.q = icmp eq iN %if.p, -1
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = or iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %r = or iN %x, %c2
  ret iN %r
}
