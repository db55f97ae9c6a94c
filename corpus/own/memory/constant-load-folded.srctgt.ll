; EXPECT: correct
; Every definition of a `weak_odr` constant has the same value.
@c = weak_odr constant i32 7

define i32 @src(i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a = getelementptr i8, ptr @c, i64 0
  %r = load i32, ptr %a, align 1
  ret i32 %r
}

define i32 @tgt(i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  ret i32 7
}
