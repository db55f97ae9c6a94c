; EXPECT: incorrect
; Without `mustprogress`, a bound of 255 is a defined endless loop.
define void @src(i8 %u, i1 noundef %b, ptr %p) {
entry:
  %n = or i8 %u, 4
  br label %h
h:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  br label %l
l:
  %j = add i8 %i, 1
  %c = icmp ule i8 %i, %u
  br i1 %c, label %h, label %exit
exit:
  ret void
}

define void @tgt(i8 %u, i1 noundef %b, ptr %p) {
entry:
  %n = or i8 %u, 4
  %t = icmp ne i8 %u, -1
  call void @llvm.assume(i1 %t)
  br label %h
h:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  br label %l
l:
  %j = add i8 %i, 1
  %c = icmp ule i8 %i, %u
  br i1 %c, label %h, label %exit
exit:
  ret void
}
