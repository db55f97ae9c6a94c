; The scopes say nothing of %q.
; EXPECT: incorrect
declare void @g()
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !2
  %a = load i32, ptr %q
  call void @g(), !noalias !2
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !2
  %a = load i32, ptr %q
  call void @g(), !noalias !2
  ret i32 %a
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
