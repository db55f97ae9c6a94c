; A call that accesses no memory is the intrinsic.
declare double @sqrt(double)

define double @src(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}

define double @tgt(double %x) {
  %r = call double @llvm.sqrt(double %x)
  ret double %r
}
; EXPECT: correct
