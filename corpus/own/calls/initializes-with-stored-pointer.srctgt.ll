; The transform is wrong: the callee may read the slot through the stored pointer.
; EXPECT: unknown
declare void @use(ptr)
@kept = global ptr null
define void @src() {
  %a = alloca i8
  store ptr %a, ptr @kept
  store i8 1, ptr %a
  call void @use(ptr initializes((0, 1)) %a)
  ret void
}
define void @tgt() {
  %a = alloca i8
  store ptr %a, ptr @kept
  store i8 2, ptr %a
  call void @use(ptr initializes((0, 1)) %a)
  ret void
}
