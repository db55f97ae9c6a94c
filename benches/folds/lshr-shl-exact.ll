; (x >>exact c1) << c2 is x << (c2 - c1).
; Instance: %c1 = 2, %c2 = 5
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp ule iN %c1, %c2
  call void @llvm.assume(i1 %if.q)
  %a = lshr exact iN %x, %c1
  %r = shl iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sub iN %c2, %c1
  %r = shl iN %x, %c
  ret iN %r
}
