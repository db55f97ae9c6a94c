; The scope holds within one round. Unrolled under a single declaration, the second load reads what the first store wrote, which is UB.
; The true verdict is incorrect.
; EXPECT: unknown
define void @src(ptr noundef %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %j = add nuw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %p, align 4, !alias.scope !2
  store i32 %x, ptr %q, align 4, !noalias !2
  %c = icmp eq i64 %j, 2
  br i1 %c, label %done, label %loop
done:
  ret void
}
define void @tgt(ptr noundef %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a1 = getelementptr inbounds i32, ptr %a, i64 1
  %a2 = getelementptr inbounds i32, ptr %a, i64 2
  %x = load i32, ptr %a, align 4, !alias.scope !2
  store i32 %x, ptr %a1, align 4, !noalias !2
  %y = load i32, ptr %a1, align 4, !alias.scope !2
  store i32 %y, ptr %a2, align 4, !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
