; x +nsw c1 <s c2 is x <s c2 - c1.
; Instance: %c1 = 11, %c2 = 50
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %pair = call { iN, i1 } @llvm.ssub.with.overflow(iN %c2, iN %c1)
  %overflows = extractvalue { iN, i1 } %pair, 1
  %if.q = xor i1 %overflows, true
  call void @llvm.assume(i1 %if.q)
  %a = add nsw iN %x, %c1
  %r = icmp slt iN %a, %c2
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sub iN %c2, %c1
  %r = icmp slt iN %x, %c
  ret i1 %r
}
