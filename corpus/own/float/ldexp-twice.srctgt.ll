; Two steps down round twice.
define half @src(half %x) {
  %r = call half @llvm.ldexp(half %x, i32 -3)
  ret half %r
}

define half @tgt(half %x) {
  %h = fmul half %x, 0.5
  %r = fmul half %h, 0.25
  ret half %r
}
; EXPECT: incorrect
