; The payload of a NaN leaves out the quiet bit.
; EXPECT: correct
define <5 x i32> @src() {
  %r = bitcast <5 x float> <float +inf, float -inf, float -qnan, float +nan(0x1), float +snan(0x1)> to <5 x i32>
  ret <5 x i32> %r
}
define <5 x i32> @tgt() {
  ret <5 x i32> <i32 u0x7F800000, i32 u0xFF800000, i32 u0xFFC00000, i32 u0x7FC00001, i32 u0x7F800001>
}
