; On a negative number the library may set errno.
declare double @sqrt(double)

define double @src(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}

define double @tgt(double %x) {
  %r = call double @llvm.sqrt(double %x)
  ret double %r
}
; EXPECT: unknown
