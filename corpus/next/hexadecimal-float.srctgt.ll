; One and a half times two cubed.
; EXPECT: correct
define double @src(double %x) {
  %r = fadd double %x, -0x1.8p3
  ret double %r
}
define double @tgt(double %x) {
  %r = fadd double %x, -12.0
  ret double %r
}
