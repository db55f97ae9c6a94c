define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %product = call { iN, i1 } @llvm.umul.with.overflow(iN %c1, iN %c2)
  %overflows = extractvalue { iN, i1 } %product, 1
  %fits = xor i1 %overflows, true
  call void @llvm.assume(i1 %fits)
  %q = udiv iN %x, %c1
  %r = icmp ult iN %q, %c2
  ret i1 %r
}

define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = mul iN %c1, %c2
  %r = icmp ult iN %x, %c
  ret i1 %r
}
