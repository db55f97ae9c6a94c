; afn allows the formula in place of the function.
declare double @hypot(double, double) memory(none)

define double @src(double noundef %x, double noundef %y) {
  %r = call afn double @hypot(double %x, double %y)
  ret double %r
}

define double @tgt(double noundef %x, double noundef %y) {
  %a = fmul afn double %x, %x
  %b = fmul afn double %y, %y
  %s = fadd afn double %a, %b
  %r = call afn double @llvm.sqrt(double %s)
  ret double %r
}
; EXPECT: correct
