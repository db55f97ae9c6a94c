; EXPECT: incorrect
; The cycle has two entries, and the target takes the other one.
declare i1 @first()
declare i1 @second()

define void @src(i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = call i1 @first()
  br i1 %x, label %b, label %exit
b:
  %y = call i1 @second()
  br i1 %y, label %a, label %exit
exit:
  ret void
}

define void @tgt(i1 noundef %c) {
entry:
  br i1 %c, label %b, label %a
a:
  %x = call i1 @first()
  br i1 %x, label %b, label %exit
b:
  %y = call i1 @second()
  br i1 %y, label %a, label %exit
exit:
  ret void
}
