; Gathering the bits under a mask and scattering them again is an `and`.
; EXPECT: correct
define i8 @src(i8 %x, i8 noundef %m) {
  %e = call i8 @llvm.pext.i8(i8 %x, i8 %m)
  %r = call i8 @llvm.pdep.i8(i8 %e, i8 %m)
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 noundef %m) {
  %r = and i8 %x, %m
  ret i8 %r
}
