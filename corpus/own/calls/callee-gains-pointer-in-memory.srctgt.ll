; A callee that used the pointer would be undefined in the source.
; EXPECT: correct
@holder = global ptr null
declare void @any()
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr poison, ptr @holder
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr %a, ptr @holder
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
