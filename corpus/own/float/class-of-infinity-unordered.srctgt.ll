; An unordered comparison also holds of a NaN.
define i1 @src(double %x) {
  %a = call double @llvm.fabs(double %x)
  %r = fcmp ueq double %a, 0x7FF0000000000000
  ret i1 %r
}

define i1 @tgt(double %x) {
  %r = call i1 @llvm.is.fpclass(double %x, i32 516)
  ret i1 %r
}
; EXPECT: incorrect
