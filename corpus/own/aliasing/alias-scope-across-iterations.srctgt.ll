; A scope declared in the loop lasts one iteration. Declared outside, it denies that a store is loaded six iterations later.
; EXPECT: incorrect
define void @src(ptr %a, i64 %n) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %j = add nuw i64 %i, 1
  %k = add nuw i64 %i, 6
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %k
  %v = load i32, ptr %p, !alias.scope !2
  %w = add i32 %v, 1
  store i32 %w, ptr %q, !noalias !2
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @tgt(ptr %a, i64 %n) {
e:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %j = add nuw i64 %i, 1
  %k = add nuw i64 %i, 6
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %k
  %v = load i32, ptr %p, !alias.scope !2
  %w = add i32 %v, 1
  store i32 %w, ptr %q, !noalias !2
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
