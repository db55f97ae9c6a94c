; (x +nsw c1) +nsw c2 is x +nsw (c1 + c2).
; Instance: %c1 = 5, %c2 = 23
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %pair = call { iN, i1 } @llvm.sadd.with.overflow(iN %c1, iN %c2)
  %overflows = extractvalue { iN, i1 } %pair, 1
  %if.q = xor i1 %overflows, true
  call void @llvm.assume(i1 %if.q)
  %a = add nsw iN %x, %c1
  %r = add nsw iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = add iN %c1, %c2
  %r = add nsw iN %x, %c
  ret iN %r
}
