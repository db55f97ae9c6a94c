; (x *nuw c1) /u c2 is x /u (c2 /u c1).
; Instance: %c1 = 5, %c2 = 35
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = urem iN %c2, %c1
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = mul nuw iN %x, %c1
  %r = udiv iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = udiv iN %c2, %c1
  %r = udiv iN %x, %c
  ret iN %r
}
