declare i8 @g(i8) memory(none) nounwind willreturn speculatable
define i8 @f(i8 %x) {
  %r = call i8 @g(i8 %x)
  ret i8 0
}
