; EXPECT: incorrect
; Another thread may read %p from @g before it is overwritten.
@g = global ptr null
define void @src(ptr %p) {
  store atomic ptr %p, ptr @g monotonic, align 8
  store atomic ptr null, ptr @g monotonic, align 8
  ret void
}

define void @tgt(ptr captures(none) %p) {
  store atomic ptr %p, ptr @g monotonic, align 8
  store atomic ptr null, ptr @g monotonic, align 8
  ret void
}
