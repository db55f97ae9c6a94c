; After LLVM 22, that needs no `vscale_range`.
; EXPECT(llvm-22): incorrect
; EXPECT(llvm-23): correct
define i1 @src() {
  %v = call i32 @llvm.vscale.i32()
  %r = icmp eq i32 %v, 3
  ret i1 %r
}
define i1 @tgt() {
  ret i1 false
}
