; The transform is wrong: the callee may write atomically first.
; EXPECT: unknown
declare void @use(ptr)
define void @src(ptr %p) {
  call void @use(ptr writeonly captures(none) %p)
  store i8 1, ptr %p
  ret void
}
define void @tgt(ptr initializes((0, 1)) %p) {
  call void @use(ptr writeonly captures(none) %p)
  store i8 1, ptr %p
  ret void
}
