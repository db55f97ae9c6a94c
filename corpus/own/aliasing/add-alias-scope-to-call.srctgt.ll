; The call may write %p, which the new scopes deny. GVN then returns 1.
; EXPECT: incorrect
declare void @g(ptr)
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p), !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
