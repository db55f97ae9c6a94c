; A callee that captures the pointer breaks the promise of the source too.
; EXPECT: unknown
declare void @use(ptr)
define void @src(ptr captures(none) %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt(ptr captures(none) %p) {
  call void @use(ptr captures(none) %p)
  ret void
}
