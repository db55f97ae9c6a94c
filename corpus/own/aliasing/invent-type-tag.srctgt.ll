; The caller may have stored a float there.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !tbaa !6
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
