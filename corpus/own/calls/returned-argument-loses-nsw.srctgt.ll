; The source returns poison, which may stand for the returned argument. Without nsw the target returns -128 for 127.
; EXPECT: incorrect

define i8 @src(i8 returned noundef %x) {
  %c = icmp eq i8 %x, 127
  br i1 %c, label %a, label %b
a:
  %r = add nsw i8 %x, 1
  ret i8 %r
b:
  ret i8 %x
}

define i8 @tgt(i8 returned noundef %x) {
  %c = icmp eq i8 %x, 127
  br i1 %c, label %a, label %b
a:
  %r = add  i8 %x, 1
  ret i8 %r
b:
  ret i8 %x
}
