; vscale_range makes vscale a power of two.
define i32 @src() vscale_range(1,0) {
  %v = call i32 @llvm.vscale()
  %r = call i32 @llvm.ctpop(i32 %v)
  ret i32 %r
}

define i32 @tgt() vscale_range(1,0) {
  ret i32 1
}
; EXPECT: correct
