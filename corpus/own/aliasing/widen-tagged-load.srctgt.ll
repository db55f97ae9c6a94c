; The tag now covers bytes of which the source promises nothing.
; EXPECT: incorrect
define i8 @src(ptr dereferenceable(2) %p) {
  %w = load <1 x i8>, ptr %p, align 1, !tbaa !4
  %v = extractelement <1 x i8> %w, i32 0
  ret i8 %v
}
define i8 @tgt(ptr dereferenceable(2) %p) {
  %w = load <2 x i8>, ptr %p, align 1, !tbaa !4
  %v = extractelement <2 x i8> %w, i32 0
  ret i8 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
