; Equal text is no proof where it cannot be read.
; EXPECT: unsupported
define i8 @src(i8 %x) {
  %r = novel i8 %x, 1
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %r = novel i8 %x, 1
  ret i8 %r
}
