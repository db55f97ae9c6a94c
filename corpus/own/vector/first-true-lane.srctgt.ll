; The third lane is the first that is set.
; EXPECT: correct
define i8 @src() {
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> <i1 false, i1 false, i1 true, i1 true>, i1 false)
  ret i8 %r
}
define i8 @tgt() {
  ret i8 2
}
