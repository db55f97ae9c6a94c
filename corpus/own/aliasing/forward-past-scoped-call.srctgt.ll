; The scopes say that the callee leaves %p alone.
; EXPECT: correct
declare void @g()
define i32 @src(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  ret i32 1
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
