; EXPECT: correct
; A hoisted load keeps the tag of an earlier load of the same bytes.
declare void @out(i32)

define i32 @src(ptr %p, ptr %q, i32 %x, i1 %c) {
entry:
  %u = load i32, ptr %p, !tbaa !3
  store i32 %x, ptr %q, !tbaa !3
  br i1 %c, label %then, label %else
then:
  %v = load i32, ptr %p, !tbaa !3
  call void @out(i32 %v)
  br label %join
else:
  br label %join
join:
  ret i32 %u
}

define i32 @tgt(ptr %p, ptr %q, i32 %x, i1 %c) {
entry:
  %u = load i32, ptr %p, !tbaa !3
  store i32 %x, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !3
  br i1 %c, label %then, label %else
then:
  call void @out(i32 %v)
  br label %join
else:
  br label %join
join:
  ret i32 %u
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
