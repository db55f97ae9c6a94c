; The assembly takes the same exit on both sides.
define i8 @src(i8 %x) {
  %y = add i8 %x, 0
  callbr void asm sideeffect "", "!i"() to label %one [label %two]
one:
  ret i8 %x
two:
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  callbr void asm sideeffect "", "!i"() to label %one [label %two]
one:
  ret i8 %x
two:
  ret i8 %x
}
; EXPECT: correct
