; If the loaded pointer is not aligned, !align makes it poison, and a poison result of a !dereferenceable load is UB.
; The source has no UB there.
; EXPECT: incorrect

define void @src(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable !{i64 4}
  ret void
}

define void @tgt(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable !{i64 4}, !align !{i64 4}
  ret void
}
