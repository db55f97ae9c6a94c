; EXPECT(undef=whole): correct
; Each copy of an undef lane chooses afresh.
define <4 x i8> @src(<1 x i16> %v) {
  %s = shufflevector <1 x i16> %v, <1 x i16> poison, <2 x i32> zeroinitializer
  %r = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %r
}

define <4 x i8> @tgt(<1 x i16> %v) {
  %b = bitcast <1 x i16> %v to <2 x i8>
  %r = shufflevector <2 x i8> %b, <2 x i8> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  ret <4 x i8> %r
}
