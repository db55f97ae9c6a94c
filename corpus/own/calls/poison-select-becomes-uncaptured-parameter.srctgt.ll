; The source returns poison, which captures nothing. The target returns a captures(none) parameter.
; EXPECT: incorrect

define ptr @src(ptr captures(none) %p) {
  %g = select i1 poison, ptr %p, ptr null
  ret ptr %g
}

define ptr @tgt(ptr captures(none) %p) {
  %g = select i1 true, ptr %p, ptr null
  ret ptr %g
}
