; (x *nsw c1) /s c2 is x *nsw (c1 /s c2).
; Instance: %c1 = 21, %c2 = 3
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = srem iN %c1, %c2
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = mul nsw iN %x, %c1
  %r = sdiv iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sdiv iN %c1, %c2
  %r = mul nsw iN %x, %c
  ret iN %r
}
