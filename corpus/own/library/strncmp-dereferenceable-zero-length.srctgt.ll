; EXPECT: incorrect
; With a length that may be zero, strncmp need not read a byte.
declare void @out(i32)
declare i32 @strncmp(ptr captures(none), ptr captures(none), i64) memory(argmem: read) nounwind willreturn

define i32 @src(ptr %p, ptr %q, i32 noundef %n, i64 %j) {
entry:
  %l = add i64 %j, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @strncmp(ptr %p, ptr %q, i64 %l)
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(ptr %p, ptr %q, i32 noundef %n, i64 %j) {
entry:
  %l = add i64 %j, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @strncmp(ptr noundef dereferenceable(1) %p, ptr %q, i64 %l)
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
