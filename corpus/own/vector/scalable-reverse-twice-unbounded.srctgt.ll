; To reverse twice changes nothing, whatever vscale is.
define <vscale x 2 x i8> @src(<vscale x 2 x i8> %v) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %a)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @tgt(<vscale x 2 x i8> %v) {
  ret <vscale x 2 x i8> %v
}
; EXPECT: correct
