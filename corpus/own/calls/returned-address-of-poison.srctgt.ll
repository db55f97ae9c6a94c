; Poison has no address to capture, so the source is defined on it.
define i64 @src(ptr captures(none) %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

define i64 @tgt(ptr captures(none) %p) {
  unreachable
}
; EXPECT: incorrect
