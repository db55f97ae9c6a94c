; EXPECT: incorrect
; The second call is `nobuiltin`, so it must give what the linked @strlen returns. The target returns the built-in's
; result. Without the loop, llrefine says incorrect.
declare i64 @strlen(ptr) memory(argmem: read) willreturn nounwind

define i64 @src(ptr %p, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a = call i64 @strlen(ptr %p)
  %b = call i64 @strlen(ptr %p) nobuiltin
  ret i64 %b
}

define i64 @tgt(ptr %p, i32 noundef %k) {
entry:
  br label %wait
wait:
  %w = phi i32 [ 0, %entry ], [ %w1, %wait ]
  %w1 = add i32 %w, 1
  %more = icmp ult i32 %w1, %k
  br i1 %more, label %wait, label %go
go:
  %a = call i64 @strlen(ptr %p)
  ret i64 %a
}
