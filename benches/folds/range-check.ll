; x >=s 0 && x <s c1 is x <u c1.
; Instance: %c1 = 77
define i1 @src(iN %x, iN noundef %c1) {
  %if.q = icmp sge iN %c1, 0
  call void @llvm.assume(i1 %if.q)
  %a = icmp sge iN %x, 0
  %b = icmp slt iN %x, %c1
  %r = and i1 %a, %b
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1) {
  %r = icmp ult iN %x, %c1
  ret i1 %r
}
