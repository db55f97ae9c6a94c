; (x << c1) << c2 is x << (c1 + c2).
; Instance: %c1 = 2, %c2 = 3
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = add iN %c1, %c2
  %if.q = icmp ult iN %if.p, N
  call void @llvm.assume(i1 %if.q)
  %a = shl iN %x, %c1
  %r = shl iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = add iN %c1, %c2
  %r = shl iN %x, %c
  ret iN %r
}
