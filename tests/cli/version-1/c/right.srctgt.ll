define i8 @src(i8 %x) {
  %y = add nsw i8 %x, 1
  ret i8 %y
}
define i8 @tgt(i8 %x) {
  %y = add i8 %x, 1
  ret i8 %y
}
