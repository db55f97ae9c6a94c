; The source spoils its copy of a captures(none) parameter before it returns. The target leaves the copy for the
; caller.
; EXPECT: incorrect

define void @src(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  store i8 poison, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
