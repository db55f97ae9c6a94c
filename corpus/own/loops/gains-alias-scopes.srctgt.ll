; EXPECT: bounded
; The transform is incorrect, but the model cannot show that.
; Iteration i + 50,000 loads what iteration i stored, which the new scopes make UB. The source's only promise is about the unused %q.
define void @src(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 50000
  %v = load i8, ptr %a
  store i8 %v, ptr %b
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 50000
  %v = load i8, ptr %a, !alias.scope !2
  store i8 %v, ptr %b, !noalias !2
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
