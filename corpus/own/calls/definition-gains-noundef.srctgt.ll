; EXPECT: incorrect
; A poison argument becomes UB.
define i8 @src(i8 %x) {
  ret i8 0
}

define i8 @tgt(i8 noundef %x) {
  ret i8 0
}
