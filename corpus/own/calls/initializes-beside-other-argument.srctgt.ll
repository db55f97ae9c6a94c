; The transform is wrong: the callee may read through its other argument first.
; EXPECT: unknown
declare void @both(ptr, ptr)
define void @src(ptr %p) {
  call void @both(ptr initializes((0, 1)) captures(none) %p, ptr captures(none) %p)
  ret void
}
define void @tgt(ptr initializes((0, 1)) %p) {
  call void @both(ptr initializes((0, 1)) captures(none) %p, ptr captures(none) %p)
  ret void
}
