; EXPECT: correct
; The remainder makes the last call when the trip count is odd.
declare void @usei(i64)

define void @src(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  call void @usei(i64 %i)
  %j = add nuw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i64 noundef %n) {
entry:
  %umax = call i64 @llvm.umax.i64(i64 %n, i64 1)
  %0 = add i64 %umax, -1
  %xtraiter = and i64 %umax, 1
  %1 = icmp ult i64 %0, 1
  br i1 %1, label %loop.epil.preheader, label %entry.new

entry.new:
  %unroll_iter = sub i64 %umax, %xtraiter
  br label %loop

loop:
  %i = phi i64 [ 0, %entry.new ], [ %j.1, %loop ]
  %niter = phi i64 [ 0, %entry.new ], [ %niter.next.1, %loop ]
  call void @usei(i64 %i)
  %j = add nuw nsw i64 %i, 1
  call void @usei(i64 %j)
  %j.1 = add nuw i64 %i, 2
  %niter.next.1 = add i64 %niter, 2
  %niter.ncmp.1 = icmp ne i64 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1, label %loop, label %exit.unr-lcssa

exit.unr-lcssa:
  %i.unr = phi i64 [ %j.1, %loop ]
  %lcmp.mod = icmp ne i64 %xtraiter, 0
  br i1 %lcmp.mod, label %loop.epil.preheader, label %exit

loop.epil.preheader:
  %i.epil.init = phi i64 [ 0, %entry ], [ %i.unr, %exit.unr-lcssa ]
  %lcmp.mod1 = icmp ne i64 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod1)
  br label %loop.epil

loop.epil:
  call void @usei(i64 %i.epil.init)
  br label %exit

exit:
  ret void
}
