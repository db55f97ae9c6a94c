; EXPECT: correct
; %a may be poison, so %f may be -1.
define i8 @src() {
  %a = call i8 @llvm.abs.i8(i8 undef, i1 true)
  %f = freeze i8 %a
  ret i8 %f
}
define i8 @tgt() {
  ret i8 -1
}
