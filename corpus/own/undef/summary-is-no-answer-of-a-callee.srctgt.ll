; The transform is correct, but the model cannot show that. The source is UB wherever the two differ.
declare void @u(i8)
define void @src(i8 %y, i8 noundef %x) {
  %y0 = and i8 %y, %y
  %y1 = and i8 %y0, %y0
  %y2 = and i8 %y1, %y1
  %y3 = and i8 %y2, %y2
  %y4 = and i8 %y3, %y3
  %y5 = and i8 %y4, %y4
  %y6 = and i8 %y5, %y5
  %y7 = and i8 %y6, %y6
  %s = add nuw i8 %y7, %x
  %f = freeze i8 %s
  %g = shl i8 %f, 1
  %v = add i8 %s, %g
  call void @u(i8 noundef %v)
  ret void
}
define void @tgt(i8 %y, i8 noundef %x) {
  %y0 = and i8 %y, %y
  %y1 = and i8 %y0, %y0
  %y2 = and i8 %y1, %y1
  %y3 = and i8 %y2, %y2
  %y4 = and i8 %y3, %y3
  %y5 = and i8 %y4, %y4
  %y6 = and i8 %y5, %y5
  %y7 = and i8 %y6, %y6
  %s = add i8 %y7, %x
  %o = icmp ult i8 %s, %x
  %m = mul i8 %s, 3
  %n = add i8 %s, 1
  %v = select i1 %o, i8 %n, i8 %m
  call void @u(i8 %v)
  ret void
}
; EXPECT: unknown
