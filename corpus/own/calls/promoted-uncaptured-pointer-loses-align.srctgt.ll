; If the pointer is not aligned, the source returns poison. The target returns a captures(none) parameter.
; EXPECT: incorrect

define ptr @src(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %v = load ptr, ptr %a, !align !{i64 8}
  ret ptr %v
}

define ptr @tgt(ptr captures(none) %p) {
  ret ptr %p
}
