; Both instructions use %p once, so all lanes have one value.
; EXPECT: correct
define <2 x ptr> @src(ptr %p, <2 x i64> %i) {
  %g = getelementptr i8, ptr %p, <2 x i64> %i
  ret <2 x ptr> %g
}
define <2 x ptr> @tgt(ptr %p, <2 x i64> %i) {
  %one = insertelement <2 x ptr> poison, ptr %p, i32 0
  %all = shufflevector <2 x ptr> %one, <2 x ptr> poison, <2 x i32> zeroinitializer
  %g = getelementptr i8, <2 x ptr> %all, <2 x i64> %i
  ret <2 x ptr> %g
}
