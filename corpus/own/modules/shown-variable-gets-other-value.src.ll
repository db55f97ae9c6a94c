; @get shows what @set has stored.
; EXPECT: incorrect
@g = internal global i8 0
define void @set() {
  store i8 7, ptr @g
  ret void
}
define i8 @get() {
  %v = load i8, ptr @g
  ret i8 %v
}
