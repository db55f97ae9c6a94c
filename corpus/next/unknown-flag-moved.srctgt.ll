; The flag must stay on its own instruction.
; EXPECT: unknown
define i8 @src(i8 %x, i8 %y) {
  %s = add novel i8 %x, %y
  %r = add i8 %s, %y
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) {
  %s = add i8 %x, %y
  %r = add novel i8 %s, %y
  ret i8 %r
}
