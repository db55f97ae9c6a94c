; x * c1 is x << log2(c1).
; Instance: %c1 = 32
define iN @src(iN %x, iN noundef %c1) {
  %if.p = call iN @llvm.ctpop(iN %c1)
  %if.q = icmp eq iN %if.p, 1
  call void @llvm.assume(i1 %if.q)
  %r = mul iN %x, %c1
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1) {
  %c = call iN @llvm.cttz(iN %c1, i1 false)
  %r = shl iN %x, %c
  ret iN %r
}
