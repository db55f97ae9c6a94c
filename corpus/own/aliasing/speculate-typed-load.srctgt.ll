; Only a caller that uses the memory as another type could tell, and LLVM keeps the tag on such loads.
; EXPECT: unknown
define i32 @src(ptr align 4 dereferenceable(4) %p, i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt(ptr align 4 dereferenceable(4) %p, i1 noundef %c) {
  %v = load i32, ptr %p, !tbaa !4
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
