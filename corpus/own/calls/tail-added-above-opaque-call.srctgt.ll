; The transform is wrong: what the callee calls may read the slot.
; EXPECT: unknown
@kept = global ptr null
declare void @look()
define void @relay() {
  call void @look()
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
  tail call void @relay()
  ret void
}
