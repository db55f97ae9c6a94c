; EXPECT: correct
; @f calls only itself, so it cannot unwind at any depth.
define void @f(i8 noundef %n) {
entry:
  %done = icmp eq i8 %n, 0
  br i1 %done, label %exit, label %more
more:
  %less = sub i8 %n, 1
  call void @f(i8 %less)
  br label %exit
exit:
  ret void
}
