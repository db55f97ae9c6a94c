; The source overwrites its copy of a captures(none) parameter before it returns. The target leaves the copy for the
; caller.
; EXPECT: incorrect

define void @src(ptr noundef captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  store ptr undef, ptr %q
  ret void
}

define void @tgt(ptr noundef captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
