; The copy writes only floats, so it leaves the `int` alone.
; EXPECT: correct
define i32 @src(ptr %p, ptr %to, ptr %from) {
  store i32 1, ptr %p, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false), !tbaa.struct !7
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %to, ptr %from) {
  store i32 1, ptr %p, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false), !tbaa.struct !7
  ret i32 1
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{i64 0, i64 4, !5, i64 4, i64 4, !5}
