; Whoever gets the block may write it later. The true verdict is incorrect.
; EXPECT: unknown
declare ptr @malloc(i64)
define i32 @src(ptr %p, ptr %q) {
  %a=call ptr @malloc(i64 4)
  store i32 1, ptr %a
  store ptr %a,ptr %p
  %v=load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  %a=call ptr @malloc(i64 4)
  store i32 1, ptr %a
  store ptr %a,ptr %p
  %v=load i32, ptr %a, !invariant.load !0
  ret i32 %v
}
!0=!{}
