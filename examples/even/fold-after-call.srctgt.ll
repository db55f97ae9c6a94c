; What one call is told of a value holds at its other uses.
; EXPECT(even=poison): incorrect
; EXPECT(even=ub): correct

declare void @f(i8)

define i8 @src(i8 %x) {
  call void @f(i8 "even" %x)
  %r = and i8 %x, 1
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  call void @f(i8 "even" %x)
  ret i8 0
}
