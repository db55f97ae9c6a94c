; EXPECT: bounded
; The transform is incorrect, but the model cannot show that.
; From iteration 50,000 on %v is the address of %a, so @g can write %a through inttoptr (Pointer Aliasing Rules).
declare void @g(i64)
define i8 @src(i32 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %a
  %x = ptrtoint ptr %a to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %v = phi i64 [ 0, %entry ], [ %w, %loop ]
  %hit = icmp eq i32 %i, 50000
  %w = select i1 %hit, i64 %x, i64 %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  call void @g(i64 %v)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt(i32 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %a
  %x = ptrtoint ptr %a to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %v = phi i64 [ 0, %entry ], [ %w, %loop ]
  %hit = icmp eq i32 %i, 50000
  %w = select i1 %hit, i64 %x, i64 %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  call void @g(i64 %v)
  %r = load i8, ptr %a
  ret i8 0
}
