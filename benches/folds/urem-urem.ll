; x %u c1 %u c2 is x %u c2.
; Instance: %c1 = 30, %c2 = 6
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = urem iN %c1, %c2
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = urem iN %x, %c1
  %r = urem iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %r = urem iN %x, %c2
  ret iN %r
}
