; If the linker replaces the variable, the alias still names this definition.
; The true verdict is incorrect.
; EXPECT: unknown
@value = weak global i8 1
@name = private alias i8, ptr @value

define i8 @src() {
  %v = load i8, ptr @name
  ret i8 %v
}

define i8 @tgt() {
  %v = load i8, ptr @value
  ret i8 %v
}
