; The transform is wrong: the callee may make a pointer of the number.
; EXPECT: unknown
declare void @take(i64)
define void @src() {
  %a = alloca i8
  %n = ptrtoint ptr %a to i64
  call void @take(i64 %n)
  ret void
}
define void @tgt() {
  %a = alloca i8
  %n = ptrtoaddr ptr %a to i64
  call void @take(i64 %n)
  ret void
}
