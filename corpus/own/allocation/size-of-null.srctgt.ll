; Null has no bytes unless the third argument says that its size is unknown.
; EXPECT: incorrect
define i64 @src() {
  %n = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  ret i64 %n
}
define i64 @tgt() {
  ret i64 -1
}
