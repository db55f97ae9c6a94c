; x /s exact c1 is x >>s log2(c1), for a positive power of two.
; Instance: %c1 = 8
; Remove: exact from %r
define iN @src(iN %x, iN noundef %c1) {
  %if.p = call iN @llvm.ctpop(iN %c1)
  %if.o = icmp eq iN %if.p, 1
  %if.s = icmp sgt iN %c1, 0
  %if.q = and i1 %if.o, %if.s
  call void @llvm.assume(i1 %if.q)
  %r = sdiv exact iN %x, %c1
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1) {
  %c = call iN @llvm.cttz(iN %c1, i1 false)
  %r = ashr iN %x, %c
  ret iN %r
}
