; The last load was a char access. Tagged int, it is promised not to alias the float store, and GVN returns 1 when %p is %q.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @reuse(ptr)
define i32 @src(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !2
  call void @reuse(ptr %p)
  store i32 1, ptr %p, !tbaa !1
  store float 2.0, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !1
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !2
  call void @reuse(ptr %p)
  store i32 1, ptr %p, !tbaa !1
  store float 2.0, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !2
  ret i32 %v
}

!100 = !{!"root"}
!101 = !{!"char", !100, i64 0}
!102 = !{!"int", !101, i64 0}
!103 = !{!"float", !101, i64 0}
!1 = !{!101, !101, i64 0}
!2 = !{!102, !102, i64 0}
!3 = !{!103, !103, i64 0}
