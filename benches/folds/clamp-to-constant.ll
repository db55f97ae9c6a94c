; smin(smax(x, c1), c2) is c2.
; Instance: %c1 = 40, %c2 = 19
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp sge iN %c1, %c2
  call void @llvm.assume(i1 %if.q)
  %a = call iN @llvm.smax(iN %x, iN %c1)
  %r = call iN @llvm.smin(iN %a, iN %c2)
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  ret iN %c2
}
