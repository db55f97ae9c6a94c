; EXPECT: bounded
; Lanes from 4 on differ, so the checks of vscale 1, 2 and 4 must not give a proof.
define <vscale x 1 x i8> @src(<vscale x 1 x i8> noundef %a) {
  %b = insertelement <vscale x 1 x i8> %a, i8 0, i32 0
  %c = insertelement <vscale x 1 x i8> %b, i8 0, i32 1
  %d = insertelement <vscale x 1 x i8> %c, i8 0, i32 2
  %e = insertelement <vscale x 1 x i8> %d, i8 0, i32 3
  ret <vscale x 1 x i8> %e
}

define <vscale x 1 x i8> @tgt(<vscale x 1 x i8> noundef %a) {
  %b = insertelement <vscale x 1 x i8> %a, i8 0, i32 0
  %c = insertelement <vscale x 1 x i8> %b, i8 0, i32 1
  %d = insertelement <vscale x 1 x i8> %c, i8 0, i32 2
  %e = insertelement <vscale x 1 x i8> %d, i8 0, i32 3
  ret <vscale x 1 x i8> zeroinitializer
}
