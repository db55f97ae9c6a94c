; No other thread may touch what a `noalias` parameter writes.
; EXPECT: unknown
define void @src(ptr noalias %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
define void @tgt(ptr noalias %p) {
  store i32 1, ptr %p
  ret void
}
