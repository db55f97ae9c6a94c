; EXPECT: incorrect
; The loop is defined on overlapping ranges, and memcpy is not.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %b = getelementptr inbounds i8, ptr %q, i64 %i
  %v = load i8, ptr %b
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 %v, ptr %a
  %j = add nuw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, ptr %q, i64 %n) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
