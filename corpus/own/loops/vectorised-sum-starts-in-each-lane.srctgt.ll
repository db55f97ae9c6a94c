; EXPECT: incorrect
; The sum starts from 1 once, and not in each lane.
define i16 @src(ptr noundef %in) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i16 [ 1, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds i16, ptr %in, i64 %i
  %x = load i16, ptr %from
  %more = add nsw i16 %sum, %x
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, 4000
  br i1 %last, label %done, label %loop
done:
  ret i16 %more
}
define i16 @tgt(ptr noundef %in) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x i16> [ splat (i16 1), %entry ], [ %more, %loop ]
  %from = getelementptr inbounds i16, ptr %in, i64 %i
  %x = load <4 x i16>, ptr %from, align 2
  %more = add <4 x i16> %sum, %x
  %next = add nuw i64 %i, 4
  %last = icmp eq i64 %next, 4000
  br i1 %last, label %done, label %loop
done:
  %total = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %more)
  ret i16 %total
}
