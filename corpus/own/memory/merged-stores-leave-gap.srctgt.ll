; EXPECT: incorrect
; The source leaves bytes 2 and 3 alone.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(ptr %p, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a0 = getelementptr i8, ptr %p, i64 0
  store i16 0, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 4
  store i16 0, ptr %a1, align 1
  %a2 = getelementptr i8, ptr %p, i64 6
  store i16 0, ptr %a2, align 1
  ret void
}

define void @tgt(ptr %p, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}
