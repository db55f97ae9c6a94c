; The transform is wrong: the callee may read the slot.
; EXPECT: unknown
@kept = global ptr null
declare void @look()
define void @relay() {
  tail call void @look()
  ret void
}
define void @src() {
  %a = alloca i8
  store ptr %a, ptr @kept
  call void @relay()
  ret void
}
define void @tgt() {
  %a = alloca i8
  store ptr %a, ptr @kept
  tail call void @look()
  ret void
}
