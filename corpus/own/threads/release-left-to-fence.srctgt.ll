; The fence releases for the store.
; EXPECT: unknown
define void @src(ptr %p) {
  fence release
  store atomic i32 1, ptr %p release, align 4
  ret void
}
define void @tgt(ptr %p) {
  fence release
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
