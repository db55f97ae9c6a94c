; (x * c1) * c2 is x *nuw (c1 * c2).
; Instance: %c1 = 3, %c2 = 7
; Remove: nuw from %a
define iN @src(iN %x, iN noundef %c1, iN noundef %c2) {
  %a = mul nuw iN %x, %c1
  %r = mul nuw iN %a, %c2
  ret iN %r
}
define iN @tgt(iN %x, iN noundef %c1, iN noundef %c2) {
  %c = mul iN %c1, %c2
  %r = mul nuw iN %x, %c
  ret iN %r
}
