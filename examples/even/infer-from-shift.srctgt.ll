; A doubled value is even, unless it is poison.
; EXPECT(even=poison): correct
; EXPECT(even=ub): incorrect

declare void @f(i8)

define void @src(i8 %x) {
  %y = shl i8 %x, 1
  call void @f(i8 %y)
  ret void
}

define void @tgt(i8 %x) {
  %y = shl i8 %x, 1
  call void @f(i8 "even" %y)
  ret void
}
