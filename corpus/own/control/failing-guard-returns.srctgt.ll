; A guard that fails returns from the function.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @llvm.experimental.guard(i1, ...)

define void @src(i1 noundef %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  unreachable
}

define void @tgt(i1 noundef %c) noreturn {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  unreachable
}
