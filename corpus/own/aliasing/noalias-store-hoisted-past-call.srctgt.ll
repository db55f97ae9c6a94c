; It is valid: a callee that read those bytes would break noalias.
; EXPECT: unknown
declare void @k() nofree nounwind willreturn
define i32 @src(ptr noalias %p) {
entry:
  call void @k() nosync
  store i32 1, ptr %p
  ret i32 0
}
define i32 @tgt(ptr noalias %p) {
entry:
  store i32 1, ptr %p
  call void @k() nosync
  ret i32 0
}
