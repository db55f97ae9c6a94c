; The type of a constant index means nothing.
; EXPECT: correct
define <vscale x 2 x i8> @src(i16 %x) {
  %v = insertelement <vscale x 1 x i16> poison, i16 %x, i32 0
  %r = bitcast <vscale x 1 x i16> %v to <vscale x 2 x i8>
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt(i16 %x) {
  %v = insertelement <vscale x 1 x i16> poison, i16 %x, i64 0
  %r = bitcast <vscale x 1 x i16> %v to <vscale x 2 x i8>
  ret <vscale x 2 x i8> %r
}
