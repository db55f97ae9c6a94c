; The transform is wrong: %p may point to `errno`.
; EXPECT: unknown
declare double @log(double)
define i8 @src(ptr %p, double %x) {
  %v = load i8, ptr %p
  %r = call double @log(double %x)
  ret i8 %v
}
define i8 @tgt(ptr noalias %p, double %x) {
  %v = load i8, ptr %p
  %r = call double @log(double %x)
  ret i8 %v
}
