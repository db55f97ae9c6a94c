; musttail guarantees that a cycle of calls uses bounded stack. A plain call does not.
; The true verdict is not correct.
; EXPECT: unknown
define void @src(ptr %pc) {
  %next = getelementptr i8, ptr %pc, i64 8
  %op = load ptr, ptr %next
  musttail call void %op(ptr %next)
  ret void
}
define void @tgt(ptr %pc) {
  %next = getelementptr i8, ptr %pc, i64 8
  %op = load ptr, ptr %next
  call void %op(ptr %next)
  ret void
}
