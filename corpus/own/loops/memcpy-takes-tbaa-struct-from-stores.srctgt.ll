; EXPECT: incorrect
; `!tbaa.struct` has a meaning only on a memcpy, where bytes 1 to 3 are padding that need not be preserved. The
; source's loads and stores copy them.
!5 = !{i64 0, i64 1, !2, i64 4, i64 4, !1}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %b = getelementptr inbounds i64, ptr %q, i64 %i
  %v = load i64, ptr %b, !tbaa.struct !5
  %a = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %v, ptr %a, !tbaa.struct !5
  %j = add nuw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr noalias %p, ptr %q, i64 %n) {
entry:
  %m = mul i64 %n, 8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %m, i1 false), !tbaa.struct !5
  ret void
}

!10 = !{!"root"}
!11 = !{!"char", !10, i64 0}
!12 = !{!"int", !11, i64 0}
!13 = !{!"float", !11, i64 0}
!1 = !{!12, !12, i64 0}
!2 = !{!13, !13, i64 0}
