; The memory may hold poison, which does not refine the undef that the source leaves.
; EXPECT: incorrect

define void @src(ptr %p) {
  store i64 undef, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
