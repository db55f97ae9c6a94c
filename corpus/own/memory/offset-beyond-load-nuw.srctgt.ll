; EXPECT: correct
; Two nuw steps take the store past the loaded bytes.
define i32 @src(ptr %p, i32 noundef %n, i32 %x, i64 %j) {
entry:
  store i32 %x, ptr %p
  %b = getelementptr nuw i8, ptr %p, i64 %j
  %r = getelementptr nuw i8, ptr %b, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %r
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p, i32 noundef %n, i32 %x, i64 %j) {
entry:
  store i32 %x, ptr %p
  %b = getelementptr nuw i8, ptr %p, i64 %j
  %r = getelementptr nuw i8, ptr %b, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %r
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}
