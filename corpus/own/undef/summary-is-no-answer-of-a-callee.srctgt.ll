; The source is UB wherever the two differ, though a summarised set is part of why.
declare void @u(i3)
define void @src(i3 %y, i3 noundef %x) {
  %y0 = and i3 %y, %y
  %y1 = and i3 %y0, %y0
  %y2 = and i3 %y1, %y1
  %y3 = and i3 %y2, %y2
  %y4 = and i3 %y3, %y3
  %y5 = and i3 %y4, %y4
  %y6 = and i3 %y5, %y5
  %y7 = and i3 %y6, %y6
  %s = add nuw i3 %y7, %x
  %f = freeze i3 %s
  %g = shl i3 %f, 1
  %v = add i3 %s, %g
  call void @u(i3 noundef %v)
  ret void
}
define void @tgt(i3 %y, i3 noundef %x) {
  %y0 = and i3 %y, %y
  %y1 = and i3 %y0, %y0
  %y2 = and i3 %y1, %y1
  %y3 = and i3 %y2, %y2
  %y4 = and i3 %y3, %y3
  %y5 = and i3 %y4, %y4
  %y6 = and i3 %y5, %y5
  %y7 = and i3 %y6, %y6
  %s = add i3 %y7, %x
  %o = icmp ult i3 %s, %x
  %m = mul i3 %s, 3
  %n = add i3 %s, 1
  %v = select i1 %o, i3 %n, i3 %m
  call void @u(i3 %v)
  ret void
}
; EXPECT: correct
