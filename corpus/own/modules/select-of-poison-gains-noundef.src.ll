; EXPECT: incorrect
; For a poison %c the source returns poison, and the target is UB. This is what `opt -passes=attributor` gives.
define i8 @f(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
