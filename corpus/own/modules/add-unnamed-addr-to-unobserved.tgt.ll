@g = internal unnamed_addr constant i8 1
define i8 @f() {
  %v = load i8, ptr @g
  ret i8 %v
}
