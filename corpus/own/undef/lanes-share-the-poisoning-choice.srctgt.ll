; One undef feeds both lanes. Making the first poison ties the second to a large value.
define <2 x i8> @src(i8 %n) {
  %w = zext i8 %n to i16
  %d = mul i16 %w, 257
  %s = bitcast i16 %d to <2 x i8>
  %r = add nuw <2 x i8> %s, <i8 -2, i8 0>
  ret <2 x i8> %r
}

define <2 x i8> @tgt(i8 %n) {
  %w = zext i8 %n to i16
  %d = mul i16 %w, 257
  %s = bitcast i16 %d to <2 x i8>
  %t = add nuw <2 x i8> %s, <i8 -2, i8 0>
  %r = insertelement <2 x i8> %t, i8 %n, i32 1
  ret <2 x i8> %r
}
; EXPECT: incorrect
