; The source overwrites its copy of a captures(none) parameter before it returns. The target leaves the copy for the
; caller.
; EXPECT: incorrect
declare void @f() memory(none) nounwind

define void @src(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @f()
  store i64 poison, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @f()
  ret void
}
