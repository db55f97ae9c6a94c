; EXPECT: correct
; The slot escapes only after @f has returned.
declare void @f()
declare void @use(ptr)

define void @src(ptr %p, i1 noundef %b, i32 noundef %k) {
entry:
  %s = alloca i32
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  store i32 1, ptr %s
  call void @f()
  call void @use(ptr %s)
  ret void
}

define void @tgt(ptr %p, i1 noundef %b, i32 noundef %k) {
entry:
  %s = alloca i32
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  call void @f()
  store i32 1, ptr %s
  call void @use(ptr %s)
  ret void
}
