; EXPECT: unknown
; log(-1) sets errno, so the new "errnomem: none" is broken in the target only.
declare double @log(double)

define double @src(double %x) {
  %r = call double @log(double %x)
  ret double %r
}

define double @tgt(double %x) memory(readwrite, errnomem: none) {
  %r = call double @log(double %x)
  ret double %r
}
