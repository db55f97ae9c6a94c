; A pointer that is left only in dead memory is not captured, so the source is defined.
; EXPECT: incorrect
define i8 @src(ptr captures(none) %p, ptr dead_on_return noalias %q) {
  store ptr %p, ptr %q
  ret i8 0
}
define i8 @tgt(ptr captures(none) %p, ptr dead_on_return noalias %q) {
  store ptr %p, ptr %q
  ret i8 1
}
