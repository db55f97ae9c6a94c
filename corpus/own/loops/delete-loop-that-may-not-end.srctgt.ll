; For an odd %n the source runs for ever, which is defined without mustprogress.
; The true verdict is incorrect.
; EXPECT: bounded
define i32 @src(i32 noundef %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %l, label %x
x:
  ret i32 %j
}
define i32 @tgt(i32 noundef %n) {
  ret i32 %n
}
