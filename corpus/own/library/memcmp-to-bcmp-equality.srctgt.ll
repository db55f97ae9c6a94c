; EXPECT: correct
; memcmp becomes bcmp when only equality with zero is tested.
declare void @out(i32)
declare i32 @memcmp(ptr captures(none), ptr captures(none), i64) memory(argmem: read) nounwind willreturn
declare i32 @bcmp(ptr captures(none), ptr captures(none), i64) memory(argmem: read) nounwind willreturn

define i32 @src(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %e = icmp eq i32 %r, 0
  %v = zext i1 %e to i32
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 1)
  %e = icmp eq i32 %r, 0
  %v = zext i1 %e to i32
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
