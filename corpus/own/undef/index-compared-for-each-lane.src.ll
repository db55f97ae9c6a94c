; EXPECT: incorrect
; For an undef %i the target may set both lanes. This is what `opt -passes=scalarizer` gives.
define <2 x i8> @f(i1 %i) {
  %r = insertelement <2 x i8> zeroinitializer, i8 1, i1 %i
  ret <2 x i8> %r
}
