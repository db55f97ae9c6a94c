; EXPECT: correct
; x * y / x is y when the product does not wrap.
define i64 @src(i64 noundef %x, i64 noundef %y) {
  %m = mul nuw i64 %x, %y
  %r = udiv i64 %m, %x
  ret i64 %r
}

define i64 @tgt(i64 noundef %x, i64 noundef %y) {
  ret i64 %y
}
