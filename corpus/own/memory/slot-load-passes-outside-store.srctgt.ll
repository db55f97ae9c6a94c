; EXPECT: correct
; No argument can point to the slot.
declare void @use(ptr)

define i32 @src(ptr %p, i1 noundef %b, i32 noundef %k) {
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
  store i32 2, ptr %p
  %r = load i32, ptr %s
  call void @use(ptr %s)
  ret i32 %r
}

define i32 @tgt(ptr %p, i1 noundef %b, i32 noundef %k) {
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
  store i32 2, ptr %p
  call void @use(ptr %s)
  ret i32 1
}
