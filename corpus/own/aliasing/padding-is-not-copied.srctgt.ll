; The gap need not be preserved, but it may hold poison that the source would have overwritten.
; EXPECT: unknown
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!1, !1, i64 0}
define void @src(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 2, i1 false), !tbaa.struct !{i64 0, i64 1, !2}
  ret void
}
define void @tgt(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
