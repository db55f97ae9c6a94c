; A caller may pass a divisor such as `or undef, 1`, which is never zero. The target reads it twice, so its result can exceed every remainder.
; The true verdict is incorrect.
; EXPECT: unknown
define i8 @src(i8 noundef %n, i8 %d) {
  %r = urem i8 %n, %d
  ret i8 %r
}
define i8 @tgt(i8 noundef %n, i8 %d) {
  %q = udiv i8 %n, %d
  %m = mul i8 %q, %d
  %r = sub i8 %n, %m
  ret i8 %r
}
