; The reduction ignores a NaN.
; EXPECT: correct
define half @src() {
  %r = call half @llvm.vector.reduce.fmaximumnum.v3f16(<3 x half> <half 1.0, half +snan(0x1), half 2.0>)
  ret half %r
}
define half @tgt() {
  ret half 2.0
}
