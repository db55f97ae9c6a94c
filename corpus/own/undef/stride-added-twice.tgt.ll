declare void @use(i8)
define void @f(i8 noundef %b, i8 %s) {
  %once = add i8 %b, %s
  call void @use(i8 %once)
  %twice = add i8 %once, %s
  call void @use(i8 %twice)
  ret void
}
