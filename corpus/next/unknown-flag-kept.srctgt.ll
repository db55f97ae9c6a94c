; The instruction is the same on both sides.
; EXPECT: correct
define i8 @src(i8 %x, i8 %y) {
  %s = add novel i8 %x, %y
  %r = mul i8 %s, 2
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) {
  %s = add novel i8 %x, %y
  %r = shl i8 %s, 1
  ret i8 %r
}
