; A volatile access captures its address.
; EXPECT: unknown
define void @src(ptr %p) {
  %old = atomicrmw volatile or ptr %p, i8 1 monotonic
  ret void
}
define void @tgt(ptr captures(none) %p) {
  %old = atomicrmw volatile or ptr %p, i8 1 monotonic
  ret void
}
