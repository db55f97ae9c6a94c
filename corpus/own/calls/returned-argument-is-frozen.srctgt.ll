; If the argument is undef, the frozen value is not the argument, which breaks `returned`.
; EXPECT: incorrect

define i8 @src(i8 returned %x, ptr %p) {
  ret i8 %x
}

define i8 @tgt(i8 returned %x, ptr %p) {
  %f = freeze i8 %x
  ret i8 %f
}
