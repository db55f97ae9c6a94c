; x /u c1 is x >> log2(c1).
; Instance: %c1 = 16
define iN @src(iN %x, iN noundef %c1) {
  %if.p = call iN @llvm.ctpop(iN %c1)
  %if.q = icmp eq iN %if.p, 1
  call void @llvm.assume(i1 %if.q)
  %r = udiv iN %x, %c1
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1) {
  %c = call iN @llvm.cttz(iN %c1, i1 false)
  %r = lshr iN %x, %c
  ret iN %r
}
