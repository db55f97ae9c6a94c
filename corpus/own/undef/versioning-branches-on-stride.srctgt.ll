; The source multiplies the stride by zero, so it may be undef.
; EXPECT: incorrect
define i8 @src(i8 noundef %i, i8 %stride) {
  %r = mul i8 %i, %stride
  ret i8 %r
}
define i8 @tgt(i8 noundef %i, i8 %stride) {
  %unit = icmp eq i8 %stride, 1
  br i1 %unit, label %fast, label %slow
fast:
  ret i8 %i
slow:
  %r = mul i8 %i, %stride
  ret i8 %r
}
