; x <=u c1 is x <u c1 + 1.
; Instance: %c1 = 41
define i1 @src(iN %x, iN noundef %c1) {
  %if.q = icmp ne iN %c1, -1
  call void @llvm.assume(i1 %if.q)
  %r = icmp ule iN %x, %c1
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1) {
  %c = add iN %c1, 1
  %r = icmp ult iN %x, %c
  ret i1 %r
}
