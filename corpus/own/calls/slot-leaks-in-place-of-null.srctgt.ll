; A callee can tell a pointer from null.
; EXPECT: incorrect
@holder = global ptr null
declare void @any()
define void @src() {
  %a = alloca i8
  store ptr null, ptr @holder
  call void @any()
  ret void
}
define void @tgt() {
  %a = alloca i8
  store ptr %a, ptr @holder
  call void @any()
  ret void
}
