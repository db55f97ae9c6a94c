; (x <<nuw c1) >> c2 is x <<nuw (c1 - c2).
; Instance: %c1 = 5, %c2 = 2
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp uge iN %c1, %c2
  call void @llvm.assume(i1 %if.q)
  %a = shl nuw iN %x, %c1
  %r = lshr iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sub iN %c1, %c2
  %r = shl nuw iN %x, %c
  ret iN %r
}
