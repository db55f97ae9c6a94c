; The target picks one divisor, and so may the source.
; EXPECT: correct
define i8 @src(i8 noundef %n, i8 %d) {
  %r = urem i8 %n, %d
  ret i8 %r
}
define i8 @tgt(i8 noundef %n, i8 %d) {
  %f = freeze i8 %d
  %q = udiv i8 %n, %f
  %m = mul i8 %q, %f
  %r = sub i8 %n, %m
  ret i8 %r
}
