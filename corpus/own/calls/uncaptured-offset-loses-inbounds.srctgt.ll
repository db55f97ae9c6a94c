; Out of bounds, the source returns poison, which captures nothing. The target returns a pointer based on a
; captures(none) parameter.
; EXPECT: incorrect

define ptr @src(ptr captures(none) %p, i64 %i) {
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr captures(none) %p, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
}
