; The table 0x96 is the parity of three bits.
; EXPECT: correct
define <4 x i32> @src(<4 x i32> noundef %a, <4 x i32> noundef %b, <4 x i32> noundef %c) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 150)
  ret <4 x i32> %r
}
define <4 x i32> @tgt(<4 x i32> noundef %a, <4 x i32> noundef %b, <4 x i32> noundef %c) {
  %t = xor <4 x i32> %a, %b
  %r = xor <4 x i32> %t, %c
  ret <4 x i32> %r
}
