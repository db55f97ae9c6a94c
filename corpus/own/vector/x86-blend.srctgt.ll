; A blend looks at the sign of each mask lane.
define <16 x i8> @src(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m)
  ret <16 x i8> %r
}

define <16 x i8> @tgt(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %c = icmp slt <16 x i8> %m, zeroinitializer
  %r = select <16 x i1> %c, <16 x i8> %b, <16 x i8> %a
  ret <16 x i8> %r
}
; EXPECT: correct
