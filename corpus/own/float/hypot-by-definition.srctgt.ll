; afn allows the formula in place of the function.
declare double @hypot(double, double)

define double @src(double noundef %x, double noundef %y) {
  %r = call reassoc nsz arcp contract afn double @hypot(double %x, double %y)
  ret double %r
}

define double @tgt(double noundef %x, double noundef %y) {
  %a = fmul reassoc nsz arcp contract afn double %x, %x
  %b = fmul reassoc nsz arcp contract afn double %y, %y
  %s = fadd reassoc nsz arcp contract afn double %a, %b
  %r = call reassoc nsz arcp contract afn double @llvm.sqrt(double %s)
  ret double %r
}
; EXPECT: correct
