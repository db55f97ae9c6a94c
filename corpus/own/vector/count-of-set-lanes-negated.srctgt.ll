; EXPECT: incorrect
; Each sign-extended flag counts as -1.
define i8 @src(<64 x i1> %m) {
  %w = sext <64 x i1> %m to <64 x i8>
  %r = call i8 @llvm.vector.reduce.add(<64 x i8> %w)
  ret i8 %r
}

define i8 @tgt(<64 x i1> %m) {
  %b = bitcast <64 x i1> %m to i64
  %n = call i64 @llvm.ctpop(i64 %b)
  %r = trunc i64 %n to i8
  ret i8 %r
}
