; The two high halves differ for negative operands.
; EXPECT: incorrect
define i8 @src(i8 %a, i8 %b) {
  %r = call i8 @llvm.smulh.i8(i8 %a, i8 %b)
  ret i8 %r
}
define i8 @tgt(i8 %a, i8 %b) {
  %r = call i8 @llvm.umulh.i8(i8 %a, i8 %b)
  ret i8 %r
}
