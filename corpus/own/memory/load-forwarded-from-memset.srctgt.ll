; EXPECT: correct
; The four bytes lie within the memset.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @src(ptr %p, ptr %q, i8 %v, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %a = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %a, align 1
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q, i8 %v, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %a = getelementptr i8, ptr %p, i64 4
  ret i32 16843009
}
