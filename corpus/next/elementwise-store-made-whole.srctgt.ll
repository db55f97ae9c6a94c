; A whole store is one way to store the lanes.
; EXPECT: unknown
define void @src(ptr %p, <2 x i8> %v) {
  store atomic elementwise <2 x i8> %v, ptr %p monotonic, align 2
  ret void
}
define void @tgt(ptr %p, <2 x i8> %v) {
  store atomic <2 x i8> %v, ptr %p monotonic, align 2
  ret void
}
