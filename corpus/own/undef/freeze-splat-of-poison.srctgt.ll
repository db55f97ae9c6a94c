; Each lane of a poison vector is frozen on its own.
; EXPECT: incorrect
define <2 x i8> @src(i8 %x) {
  %f = freeze i8 %x
  %a = insertelement <2 x i8> poison, i8 %f, i32 0
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt(i8 %x) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  %f = freeze <2 x i8> %r
  ret <2 x i8> %f
}
