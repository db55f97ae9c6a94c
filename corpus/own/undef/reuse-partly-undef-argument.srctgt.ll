; Each use of an undef-derived value picks afresh. If %x is `and undef, 1`, the target can return 2.
; The true verdict is incorrect.
; EXPECT: unknown
define i8 @src(i8 %x) {
  ret i8 %x
}
define i8 @tgt(i8 %x) {
  %a = add i8 %x, %x
  %b = sub i8 %a, %x
  ret i8 %b
}
