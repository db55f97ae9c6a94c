; The formula overflows where the function does not, but its exact result is up to the library.
declare double @hypot(double, double)

define double @src(double %x, double %y) {
  %r = call nnan double @hypot(double %x, double %y)
  ret double %r
}

define double @tgt(double %x, double %y) {
  %a = fmul nnan double %x, %x
  %b = fmul nnan double %y, %y
  %s = fadd nnan double %a, %b
  %r = call nnan double @llvm.sqrt(double %s)
  ret double %r
}
; EXPECT: unknown
