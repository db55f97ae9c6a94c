; The lanes may come from two stores.
; EXPECT: incorrect
define <2 x i8> @src(ptr %p) {
  %r = load atomic <2 x i8>, ptr %p monotonic, align 2
  ret <2 x i8> %r
}
define <2 x i8> @tgt(ptr %p) {
  %r = load atomic elementwise <2 x i8>, ptr %p monotonic, align 2
  ret <2 x i8> %r
}
