define void @f(i8 noundef %n) nounwind {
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
