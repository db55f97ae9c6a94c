; umax(x +nuw c1, c2) is umax(x, c2 - c1) +nuw c1.
; Instance: %c1 = 9, %c2 = 61
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %if.q = icmp uge iN %c2, %c1
  call void @llvm.assume(i1 %if.q)
  %a = add nuw iN %x, %c1
  %r = call iN @llvm.umax(iN %a, iN %c2)
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = sub iN %c2, %c1
  %a = call iN @llvm.umax(iN %x, iN %c)
  %r = add nuw iN %a, %c1
  ret iN %r
}
