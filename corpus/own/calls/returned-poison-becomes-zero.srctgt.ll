; The function must return its argument. Poison may stand for the argument, but 0 does not unless the argument is 0.
; EXPECT: incorrect

define i8 @src(i8 returned %x) {
  ret i8 poison
}

define i8 @tgt(i8 returned %x) {
  ret i8 0
}
