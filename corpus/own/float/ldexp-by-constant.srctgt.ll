; Scaling by a power of two is a multiplication.
define half @src(half %x) {
  %r = call half @llvm.ldexp(half %x, i32 -3)
  ret half %r
}

define half @tgt(half %x) {
  %r = fmul half %x, 0.125
  ret half %r
}
; EXPECT: correct
