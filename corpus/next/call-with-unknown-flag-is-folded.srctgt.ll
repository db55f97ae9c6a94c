; The flag may give the call another result.
; EXPECT: unknown
define i8 @src(i8 %x) {
  %r = call wobbly i8 @llvm.umin.i8(i8 %x, i8 -1)
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  ret i8 %x
}
