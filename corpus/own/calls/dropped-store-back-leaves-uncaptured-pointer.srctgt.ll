; Storing the pointer back as a number drops its provenance. The target leaves a captures(none) parameter in memory.
; EXPECT: incorrect
declare void @f() memory(none) nounwind

define void @src(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @f()
  %w = load i64, ptr %q
  store i64 %w, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @f()
  ret void
}
