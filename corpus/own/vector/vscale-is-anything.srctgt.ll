; Without the attribute it may be any positive number.
define i32 @src() {
  %v = call i32 @llvm.vscale()
  %r = call i32 @llvm.ctpop(i32 %v)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 1
}
; EXPECT: incorrect
