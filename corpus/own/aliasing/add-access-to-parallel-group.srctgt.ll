; With both accesses in the listed group the loop is promised to carry no dependence, but each store feeds the next load.
; EXPECT: incorrect
define void @src(ptr %a, ptr %b, i64 %n) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %j = add nuw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = add i32 %v, 1
  store i32 %w, ptr %q, !llvm.access.group !1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x, !llvm.loop !2
x:
  ret void
}
define void @tgt(ptr %a, ptr %b, i64 %n) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %j = add nuw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = add i32 %v, 1
  store i32 %w, ptr %q, !llvm.access.group !0
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x, !llvm.loop !2
x:
  ret void
}
!0 = distinct !{}
!1 = distinct !{}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.parallel_accesses", !0}
