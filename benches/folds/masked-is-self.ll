; (x & c1) == x is x <=u c1.
; Instance: %c1 = 31
define i1 @src(iN %x, iN noundef %c1) {
  %if.n = add iN %c1, 1
  %if.p = and iN %if.n, %c1
  %if.q = icmp eq iN %if.p, 0
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = icmp eq iN %a, %x
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1) {
  %r = icmp ule iN %x, %c1
  ret i1 %r
}
