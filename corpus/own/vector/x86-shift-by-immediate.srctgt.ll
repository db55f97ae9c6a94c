; A count below the width is a plain shift.
define <4 x i32> @src(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32> %v, i32 31)
  ret <4 x i32> %r
}

define <4 x i32> @tgt(<4 x i32> %v) {
  %r = shl <4 x i32> %v, splat (i32 31)
  ret <4 x i32> %r
}
; EXPECT: correct
