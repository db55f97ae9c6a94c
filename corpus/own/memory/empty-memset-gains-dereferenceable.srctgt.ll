; EXPECT: incorrect
; With a length of zero the source accepts any pointer.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(ptr %p, i64 noundef %n, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %m = or i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @tgt(ptr %p, i64 noundef %n, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %m = or i64 %n, 1
  call void @llvm.memset.p0.i64(ptr dereferenceable(1) %p, i8 0, i64 %n, i1 false)
  ret void
}
