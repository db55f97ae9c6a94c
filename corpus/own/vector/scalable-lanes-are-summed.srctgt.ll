; The sum of all lanes is checked only for some values of vscale.
; EXPECT: bounded
define i8 @src(<vscale x 2 x i8> %v) {
  %w = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %w)
  ret i8 %r
}

define i8 @tgt(<vscale x 2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %v)
  ret i8 %r
}
