; `cmpxchg` only compares the slot's address.
; EXPECT: correct
@holder = global ptr null
declare void @any()
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %old = cmpxchg ptr @holder, ptr %a, ptr null monotonic monotonic
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %old = cmpxchg ptr @holder, ptr %a, ptr null monotonic monotonic
  call void @any()
  %v = load i8, ptr %a
  ret i8 1
}
