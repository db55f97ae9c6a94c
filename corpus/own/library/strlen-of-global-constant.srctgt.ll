; EXPECT: correct
; strlen of a constant stops at its first zero.
@s = constant [5 x i8] c"ab\00d\00"

declare void @out(i32)
declare i64 @strlen(ptr captures(none)) memory(argmem: read) nounwind willreturn

define i32 @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %l = call i64 @strlen(ptr @s)
  %v = trunc i64 %l to i32
  call void @out(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @out(i32 2)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
