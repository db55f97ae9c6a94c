; EXPECT: incorrect
; undef may be -128, so %a may be poison and %f may be -1.
define i1 @src() {
  ret i1 false
}
define i1 @tgt() {
  %a = call i8 @llvm.abs.i8(i8 undef, i1 true)
  %f = freeze i8 %a
  %r = icmp eq i8 %f, -1
  ret i1 %r
}
