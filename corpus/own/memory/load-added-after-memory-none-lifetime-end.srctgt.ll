; The slot's lifetime ends whatever attributes the call has, so the target's load gives poison.
; EXPECT: incorrect

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a) memory(none)
  ret i8 1
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a) memory(none)
  %v = load i8, ptr %a
  ret i8 %v
}
