; x *nuw c1 == 0 is x == 0.
; Instance: %c1 = 6
define i1 @src(iN %x, iN noundef %c1) {
  %if.q = icmp ne iN %c1, 0
  call void @llvm.assume(i1 %if.q)
  %a = mul nuw iN %x, %c1
  %r = icmp eq iN %a, 0
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1) {
  %r = icmp eq iN %x, 0
  ret i1 %r
}
