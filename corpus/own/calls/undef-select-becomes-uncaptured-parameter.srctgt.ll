; The source may return null. The target always returns a captures(none) parameter.
; EXPECT: incorrect

define ptr @src(ptr captures(none) %p) {
  %g = select i1 undef, ptr %p, ptr null
  ret ptr %g
}

define ptr @tgt(ptr captures(none) %p) {
  %g = select i1 true, ptr %p, ptr null
  ret ptr %g
}
