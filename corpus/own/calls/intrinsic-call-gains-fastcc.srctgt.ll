; A call whose convention is not the callee's is UB, and an intrinsic has the C convention.
; EXPECT: incorrect

define i8 @src(i8 %x, i8 %y) {
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = call fastcc i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}
