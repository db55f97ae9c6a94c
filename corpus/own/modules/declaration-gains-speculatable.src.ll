; EXPECT: incorrect
; @g may be UB where the source does not call it.
declare i8 @g(i8) memory(none) nounwind willreturn
define i8 @f(i8 %x) {
  ret i8 0
}
