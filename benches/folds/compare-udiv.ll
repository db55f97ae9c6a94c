; x /u c1 <u c2 is x <u c1 * c2.
; Instance: %c1 = 6, %c2 = 11
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %pair = call { iN, i1 } @llvm.umul.with.overflow(iN %c1, iN %c2)
  %overflows = extractvalue { iN, i1 } %pair, 1
  %if.q = xor i1 %overflows, true
  call void @llvm.assume(i1 %if.q)
  %a = udiv iN %x, %c1
  %r = icmp ult iN %a, %c2
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = mul iN %c1, %c2
  %r = icmp ult iN %x, %c
  ret i1 %r
}
