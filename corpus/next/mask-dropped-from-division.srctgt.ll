; Without its mask, a lane may divide by zero.
; EXPECT: incorrect
define <2 x i8> @src(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m) {
  %r = call <2 x i8> @llvm.masked.srem.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m)
  ret <2 x i8> %r
}
define <2 x i8> @tgt(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m) {
  %r = srem <2 x i8> %a, %b
  ret <2 x i8> %r
}
