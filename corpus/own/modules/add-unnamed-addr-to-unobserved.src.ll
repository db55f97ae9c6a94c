; The variable is only loaded, so its address is not significant.
; EXPECT: correct
@g = internal constant i8 1
define i8 @f() {
  %v = load i8, ptr @g
  ret i8 %v
}
