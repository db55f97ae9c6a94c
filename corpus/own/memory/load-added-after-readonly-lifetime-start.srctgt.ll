; Starting a lifetime again makes the slot uninitialised whatever attributes the argument has, so the target does not
; load 1.
; EXPECT: incorrect

define i8 @src() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr readonly %a)
  ret i8 1
}

define i8 @tgt() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr readonly %a)
  %v = load i8, ptr %a
  ret i8 %v
}
