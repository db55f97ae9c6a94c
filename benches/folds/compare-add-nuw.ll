; x +nuw c1 >u c2 is x >u c2 - c1.
; Instance: %c1 = 11, %c2 = 50
define i1 @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp uge iN %c2, %c1
  call void @llvm.assume(i1 %if.q)
  %a = add nuw iN %x, %c1
  %r = icmp ugt iN %a, %c2
  ret i1 %r
}
define i1 @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sub iN %c2, %c1
  %r = icmp ugt iN %x, %c
  ret i1 %r
}
