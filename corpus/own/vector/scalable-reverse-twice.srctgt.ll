; Reversing twice changes nothing, for each vscale in the range.
define <vscale x 2 x i8> @src(<vscale x 2 x i8> %v) vscale_range(1,16) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %a)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @tgt(<vscale x 2 x i8> %v) vscale_range(1,16) {
  ret <vscale x 2 x i8> %v
}
; EXPECT: correct
