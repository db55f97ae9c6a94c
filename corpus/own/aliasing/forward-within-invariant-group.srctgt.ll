; Both loads go through one pointer, so they see one value.
; EXPECT: correct
declare void @g(ptr)
define ptr @src(ptr %p) {
  %a = load ptr, ptr %p, !invariant.group !0
  call void @g(ptr %p)
  %b = load ptr, ptr %p, !invariant.group !0
  ret ptr %b
}
define ptr @tgt(ptr %p) {
  %a = load ptr, ptr %p, !invariant.group !0
  call void @g(ptr %p)
  ret ptr %a
}
!0 = !{}
