; Two fields of one structure never alias, though both are `int`.
; EXPECT: correct
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !8
  store i32 2, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !8
  %w = add i32 %v, %v
  ret i32 %w
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %q, !tbaa !9
  store i32 1, ptr %p, !tbaa !8
  ret i32 2
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
