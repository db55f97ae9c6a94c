define i8 @f(i8 %x) speculatable memory(none) nounwind willreturn {
  %r = call i8 @f(i8 %x)
  ret i8 %x
}
