; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The immediate 27 reverses the four words.
define <1 x i64> @src(<1 x i64> %a) {
  %r = call <1 x i64> @llvm.x86.sse.pshuf.w(<1 x i64> %a, i8 27)
  ret <1 x i64> %r
}

define <1 x i64> @tgt(<1 x i64> %a) {
  ret <1 x i64> %a
}
