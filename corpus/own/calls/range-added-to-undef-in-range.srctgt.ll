; Every value of the argument is in range, but it is undef, which this reading of range makes UB.
; EXPECT(range=ub): incorrect
declare void @f(i8)

define void @src() {
  %m = and i8 undef, 3
  call void @f(i8  %m)
  ret void
}

define void @tgt() {
  %m = and i8 undef, 3
  call void @f(i8 range(i8 0, 4) %m)
  ret void
}
