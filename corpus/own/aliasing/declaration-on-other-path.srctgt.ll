; When %c is false no new scope starts, so the target's new metadata is false for %p == %q.
; EXPECT: incorrect
define void @src(ptr %p, ptr %q, i1 noundef %c) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}
define void @tgt(ptr %p, ptr %q, i1 noundef %c) {
  store i32 1, ptr %p, !alias.scope !2
  br i1 %c, label %fresh, label %join
fresh:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %join
join:
  store i32 2, ptr %q, !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
