; EXPECT: incorrect
; The source may leave before it tests the partly undef bound.
define void @src(i8 %u, i1 noundef %b, ptr %p) {
entry:
  %n = or i8 %u, 4
  br label %h
h:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  br i1 %b, label %exit, label %l
l:
  %j = add i8 %i, 1
  %c = icmp ne i8 %j, %n
  br i1 %c, label %h, label %exit
exit:
  ret void
}

define void @tgt(i8 %u, i1 noundef %b, ptr %p) {
entry:
  %n = or i8 %u, 4
  %t = call i8 @llvm.bitreverse.i8(i8 noundef %n)
  br label %h
h:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  br i1 %b, label %exit, label %l
l:
  %j = add i8 %i, 1
  %c = icmp ne i8 %j, %n
  br i1 %c, label %h, label %exit
exit:
  ret void
}
