@g = internal global i8 0
define void @set() {
  store i8 1, ptr @g
  ret void
}
define i1 @get() {
  %v = load i8, ptr @g
  %set = icmp eq i8 %v, 1
  ret i1 %set
}
