; The transform is wrong: a volatile access captures its pointer.
; EXPECT: unknown
declare void @any()
define i8 @src() {
  %a = alloca i8
  store volatile i8 1, ptr %a
  store i8 2, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store volatile i8 1, ptr %a
  store i8 2, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 2
}
