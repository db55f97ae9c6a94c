; It is wrong: a thread that drops the last reference may free %p.
; EXPECT: unknown
define void @src(ptr %p) {
  %v = load i32, ptr %p, align 4
  %x = atomicrmw sub ptr %p, i32 1 release
  ret void
}
define void @tgt(ptr %p) {
  %v = load i32, ptr %p, align 4
  %x = atomicrmw sub ptr %p, i32 1 release
  %w = load i32, ptr %p, align 4
  ret void
}
