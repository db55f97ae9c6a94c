; A monotonic load orders no plain one.
; The true verdict is correct.
; EXPECT: unknown
@g = global i8 0

define i8 @src() {
  %a = load atomic i8, ptr @g monotonic, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

define i8 @tgt() {
  %v = load i8, ptr @g
  %a = load atomic i8, ptr @g monotonic, align 1
  ret i8 %v
}
