; c2 - (x & c1) is (x & c1) ^ c2.
; Instance: %c1 = 20, %c2 = 93
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = and iN %c1, %c2
  %if.q = icmp eq iN %if.p, %c1
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = sub iN %c2, %a
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %a = and iN %x, %c1
  %r = xor iN %a, %c2
  ret iN %r
}
