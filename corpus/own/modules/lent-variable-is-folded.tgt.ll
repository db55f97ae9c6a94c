@g = internal global i8 3
declare void @look(ptr)
define i8 @f() {
  call void @look(ptr readonly captures(none) @g)
  %v = load i8, ptr @g
  ret i8 3
}
