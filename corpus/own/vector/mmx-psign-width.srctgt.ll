; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; One works on bytes and the other on words. The MMX forms take <1 x i64>.
define <1 x i64> @src(<1 x i64> %a, <1 x i64> %b) {
  %r = call <1 x i64> @llvm.x86.ssse3.psign.b(<1 x i64> %a, <1 x i64> %b)
  ret <1 x i64> %r
}

define <1 x i64> @tgt(<1 x i64> %a, <1 x i64> %b) {
  %r = call <1 x i64> @llvm.x86.ssse3.psign.w(<1 x i64> %a, <1 x i64> %b)
  ret <1 x i64> %r
}
