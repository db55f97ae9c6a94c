; (x & c1) + c2 is (x & c1) | c2.
; Instance: %c1 = 56, %c2 = 70
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = and iN %c1, %c2
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = add iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %a = and iN %x, %c1
  %r = or disjoint iN %a, %c2
  ret iN %r
}
