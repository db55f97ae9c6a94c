; The tags say that the int and the float accesses do not alias, so the load sees the first store.
; The true verdict is correct.
; EXPECT: unknown
define i32 @src(ptr %count, ptr %scale) {
  store i32 12, ptr %count, align 4, !tbaa !4
  store float 2.0, ptr %scale, align 4, !tbaa !5
  %r = load i32, ptr %count, align 4, !tbaa !4
  ret i32 %r
}
define i32 @tgt(ptr %count, ptr %scale) {
  store i32 12, ptr %count, align 4, !tbaa !4
  store float 2.0, ptr %scale, align 4, !tbaa !5
  ret i32 12
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
