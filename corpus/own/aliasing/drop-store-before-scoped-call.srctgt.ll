; The scopes say that the callee does not read %p.
; EXPECT: correct
declare void @g() nounwind willreturn nosync
define void @src(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  store i32 2, ptr %p, !alias.scope !2
  ret void
}
define void @tgt(ptr %p) {
  call void @g(), !noalias !2
  store i32 2, ptr %p, !alias.scope !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
