; EXPECT: incorrect
; The target recurses for ever, and the source returns.
define i8 @f(i8 %x) speculatable memory(none) nounwind willreturn {
  ret i8 %x
}
