; With two lanes, the reverse starts with lane 1.
define i8 @src(<vscale x 2 x i8> %v) vscale_range(1,1) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = extractelement <vscale x 2 x i8> %a, i32 0
  ret i8 %r
}

define i8 @tgt(<vscale x 2 x i8> %v) vscale_range(1,1) {
  %r = extractelement <vscale x 2 x i8> %v, i32 1
  ret i8 %r
}
; EXPECT: correct
