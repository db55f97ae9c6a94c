; No thread can tell that the load is gone. The true verdict is correct.
; EXPECT: unknown
define void @src(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  ret void
}
