; What a failing guard returns comes from its continuation, not from a `ret`.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @llvm.experimental.guard(i1, ...)

define i8 @src(i1 noundef %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i8 1
}

define range(i8 1, 2) i8 @tgt(i1 noundef %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i8 1
}
