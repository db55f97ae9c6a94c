; A callee that wrote to the slot would be UB in the source, so the target refines it.
; EXPECT: correct

declare void @f(ptr)

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr undef)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
