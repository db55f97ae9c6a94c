; (x & c1) == c2 is false.
; Instance: %c1 = 12, %c2 = 37
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.p = and iN %c1, %c2
  %if.q = icmp ne iN %if.p, %c2
  call void @llvm.assume(i1 %if.q)
  %a = and iN %x, %c1
  %r = icmp eq iN %a, %c2
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  ret i1 false
}
