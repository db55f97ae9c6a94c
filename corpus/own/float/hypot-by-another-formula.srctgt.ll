; The difference of the squares is no approximation that a rule allows.
declare double @hypot(double, double)

define double @src(double %x, double %y) {
  %r = call fast double @hypot(double %x, double %y)
  ret double %r
}

define double @tgt(double %x, double %y) {
  %a = fmul fast double %x, %x
  %b = fmul fast double %y, %y
  %s = fsub fast double %a, %b
  %r = call fast double @llvm.sqrt(double %s)
  ret double %r
}
; EXPECT: unknown
