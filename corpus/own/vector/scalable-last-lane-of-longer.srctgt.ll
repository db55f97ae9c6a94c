; With four lanes it starts with lane 3.
define i8 @src(<vscale x 2 x i8> %v) vscale_range(1,2) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = extractelement <vscale x 2 x i8> %a, i32 0
  ret i8 %r
}

define i8 @tgt(<vscale x 2 x i8> %v) vscale_range(1,2) {
  %r = extractelement <vscale x 2 x i8> %v, i32 1
  ret i8 %r
}
; EXPECT: incorrect
