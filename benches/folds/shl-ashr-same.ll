; (x <<nsw c1) >>s c1 is x.
; Instance: %c1 = 3
; Remove: nsw from %a
define iN @src(iN %x, iN noundef %c1) {
  %a = shl nsw iN %x, %c1
  %r = ashr iN %a, %c1
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1) {
  ret iN %x
}
