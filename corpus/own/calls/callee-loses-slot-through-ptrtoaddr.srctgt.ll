; Only in the source may the callee write to the slot.
; EXPECT: incorrect

declare void @f(i64)

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @f(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  call void @f(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}
