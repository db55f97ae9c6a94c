; x %u c1 + (x /u c1 %u c2) * c1 is x %u (c1 * c2).
; Instance: %c1 = 10, %c2 = 6
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %pair = call { iN, i1 } @llvm.umul.with.overflow(iN %c1, iN %c2)
  %overflows = extractvalue { iN, i1 } %pair, 1
  %if.q = xor i1 %overflows, true
  call void @llvm.assume(i1 %if.q)
  %a = urem iN %x, %c1
  %d = udiv iN %x, %c1
  %e = urem iN %d, %c2
  %m = mul iN %e, %c1
  %r = add iN %a, %m
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = mul iN %c1, %c2
  %r = urem iN %x, %c
  ret iN %r
}
