; EXPECT: correct
define <1 x i64> @src(<1 x i64> %a, <1 x i64> %b) {
  %r = call <1 x i64> @llvm.x86.ssse3.pmul.hr.sw(<1 x i64> %a, <1 x i64> %b)
  ret <1 x i64> %r
}

define <1 x i64> @tgt(<1 x i64> %a, <1 x i64> %b) {
  %r = call <1 x i64> @llvm.x86.ssse3.pmul.hr.sw(<1 x i64> %a, <1 x i64> %b)
  %s = add <1 x i64> %r, zeroinitializer
  ret <1 x i64> %s
}
