; `fminimumnum` ignores a NaN, and `fminimum` gives one.
; EXPECT: incorrect
define float @src(ptr %p) {
  %r = atomicrmw fminimumnum ptr %p, float +qnan monotonic
  ret float %r
}
define float @tgt(ptr %p) {
  %r = atomicrmw fminimum ptr %p, float +qnan monotonic
  ret float %r
}
