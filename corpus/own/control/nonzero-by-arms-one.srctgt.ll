; EXPECT: incorrect
; One arm of the phi may be zero.
define i32 @src(i32 noundef %n, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = or i32 %n, 1
  br label %join
else:
  %z = icmp sge i32 %y, 0
  call void @llvm.assume(i1 %z)
  br label %join
join:
  %d = phi i32 [ %a, %then ], [ %y, %else ]
  %e = icmp ne i32 %d, 0
  %v = zext i1 %e to i32
  ret i32 %v
}

define i32 @tgt(i32 noundef %n, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = or i32 %n, 1
  br label %join
else:
  %z = icmp sge i32 %y, 0
  call void @llvm.assume(i1 %z)
  br label %join
join:
  %d = phi i32 [ %a, %then ], [ %y, %else ]
  ret i32 1
}
