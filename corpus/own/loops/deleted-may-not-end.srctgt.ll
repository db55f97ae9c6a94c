; EXPECT: incorrect
; The source runs for ever when %x is not zero, and nothing makes that undefined.
define void @src(i8 noundef %x) {
entry:
  br label %loop
loop:
  %again = icmp ne i8 %x, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i8 noundef %x) {
entry:
  ret void
}
