; It is valid: a thread that raced with the store would break noalias.
; EXPECT: unknown
declare void @k() nofree nounwind willreturn
define i32 @src(ptr noalias %p) {
entry:
  store i32 1, ptr %p
  call void @k()
  ret i32 0
}
define i32 @tgt(ptr noalias %p) {
entry:
  call void @k()
  store i32 1, ptr %p
  ret i32 0
}
