; The only store is of a `noundef` parameter.
; The true verdict is correct.
; EXPECT: unknown
@value = internal global i8 0

define void @set(i8 noundef %x) {
  store i8 %x, ptr @value
  ret void
}

define i8 @get() {
  %v = load i8, ptr @value
  %r = freeze i8 %v
  ret i8 %r
}
