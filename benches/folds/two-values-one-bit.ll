; x == c1 || x == c2 is (x | (c1 ^ c2)) == (c1 | c2).
; Instance: %c1 = 37, %c2 = 53
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.d = xor iN %c1, %c2
  %if.p = call iN @llvm.ctpop(iN %if.d)
  %if.q = icmp eq iN %if.p, 1
  call void @llvm.assume(i1 %if.q)
  %a = icmp eq iN %x, %c1
  %b = icmp eq iN %x, %c2
  %r = or i1 %a, %b
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %d = xor iN %c1, %c2
  %a = or iN %x, %d
  %c = or iN %c1, %c2
  %r = icmp eq iN %a, %c
  ret i1 %r
}
