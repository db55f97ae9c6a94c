; EXPECT: correct
define <2 x i1> @src(ptr %p, <2 x i1> noundef %m) {
  %v = call ninf <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, <2 x i1> %m, <2 x float> zeroinitializer)
  %r = fcmp oeq <2 x float> %v, splat (float 0x7FF0000000000000)
  ret <2 x i1> %r
}
define <2 x i1> @tgt(ptr %p, <2 x i1> noundef %m) {
  ret <2 x i1> zeroinitializer
}
