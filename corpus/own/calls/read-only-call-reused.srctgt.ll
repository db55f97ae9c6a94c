; EXPECT: correct
; Memory is the same at both calls.
declare i32 @rd(ptr) memory(read) willreturn nounwind

define i32 @src(ptr %p, i32 %v, float %z, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a = call i32 @rd(ptr %p)
  %b = call i32 @rd(ptr %p)
  ret i32 %b
}

define i32 @tgt(ptr %p, i32 %v, float %z, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a = call i32 @rd(ptr %p)
  ret i32 %a
}
