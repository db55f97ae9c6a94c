; The transform is correct: both functions agree on the new code.
; EXPECT: unknown
@g = internal global i8 0
define void @set() {
  store i8 7, ptr @g
  ret void
}
define i1 @get() {
  %v = load i8, ptr @g
  %set = icmp eq i8 %v, 7
  ret i1 %set
}
