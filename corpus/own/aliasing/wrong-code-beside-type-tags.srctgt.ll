; When %c is false the source reads as char, which may alias the float store. The hoisted load says int, so %p == %q becomes UB.
; The true verdict is incorrect.
; EXPECT: unknown
define i32 @src(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  store float 1.0, ptr %q, align 4, !tbaa !5
  br i1 %c, label %typed, label %raw
typed:
  %a = load i32, ptr %p, align 4, !tbaa !4
  ret i32 %a
raw:
  %b = load i32, ptr %p, align 4, !tbaa !6
  ret i32 %b
}
define i32 @tgt(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
  store float 1.0, ptr %q, align 4, !tbaa !5
  %a = load i32, ptr %p, align 4, !tbaa !4
  ret i32 %a
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
