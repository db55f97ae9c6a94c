; The callee returns when its guard fails, so the code after the call is reached.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @llvm.experimental.guard(i1, ...)

define internal void @fail() {
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  ret void
}

define void @caller() {
  call void @fail()
  ret void
}
