; The source is UB, because the call's convention is not the intrinsic's.
; EXPECT: correct

define i8 @src(i8 %x, i8 %y) {
  %r = call fastcc i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}
