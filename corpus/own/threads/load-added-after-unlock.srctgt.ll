; It is wrong: a thread that acquires the 0 may free %p.
; EXPECT: unknown
define void @src(ptr %p) {
  fence release
  store atomic i32 0, ptr %p monotonic, align 4
  ret void
}
define void @tgt(ptr %p) {
  fence release
  store atomic i32 0, ptr %p monotonic, align 4
  %w = load i32, ptr %p, align 4
  ret void
}
