; EXPECT: incorrect
; The shift adds nuw, which the sum did not have.
define <vscale x 1 x i8> @src(<vscale x 1 x i8> %a) {
  %r = add <vscale x 1 x i8> %a, %a
  ret <vscale x 1 x i8> %r
}

define <vscale x 1 x i8> @tgt(<vscale x 1 x i8> %a) {
  %s = shl <vscale x 1 x i8> %a, splat (i8 1)
  %r = shl nuw <vscale x 1 x i8> %a, splat (i8 1)
  ret <vscale x 1 x i8> %r
}
