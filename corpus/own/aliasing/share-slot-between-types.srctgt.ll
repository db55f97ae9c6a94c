; One slot now holds an `int` and a `float` in one lifetime.
; EXPECT: incorrect
define i32 @src(i32 %x) {
  %a = alloca i32
  %b = alloca float
  store float 1.0, ptr %b, !tbaa !5
  store i32 %x, ptr %a, !tbaa !4
  %v = load i32, ptr %a, !tbaa !4
  ret i32 %v
}
define i32 @tgt(i32 %x) {
  %a = alloca i32
  store float 1.0, ptr %a, !tbaa !5
  store i32 %x, ptr %a, !tbaa !4
  %v = load i32, ptr %a, !tbaa !4
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
