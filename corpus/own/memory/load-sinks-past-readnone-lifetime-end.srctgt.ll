; The slot's lifetime ends whatever attributes the argument has, so the target's load gives poison.
; EXPECT: incorrect

define i8 @src(ptr %q) {
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr readnone %a)
  ret i8 %v
}

define i8 @tgt(ptr %q) {
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr readnone %a)
  %w = load i8, ptr %a
  ret i8 %w
}
