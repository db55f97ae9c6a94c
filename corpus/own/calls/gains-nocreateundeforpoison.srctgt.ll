; EXPECT: incorrect
; `add nsw` creates poison from defined arguments, which the attribute rules out.
define i8 @src(i8 %x)  {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @tgt(i8 %x) nocreateundeforpoison {
  %r = add nsw i8 %x, 1
  ret i8 %r
}
