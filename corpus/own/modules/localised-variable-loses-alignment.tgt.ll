define i8 @f(i8 %x) norecurse {
  %g = alloca i8, align 1
  store i8 %x, ptr %g, align 16
  %v = load i8, ptr %g, align 16
  ret i8 %v
}
