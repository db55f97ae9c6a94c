; Another function reads the variable.
@g = internal global i8 0

define void @f(i8 %x) {
  store i8 %x, ptr @g
  ret void
}

define i8 @swap() {
  %v = load i8, ptr @g
  store i8 0, ptr @g
  ret i8 %v
}
; EXPECT: incorrect
