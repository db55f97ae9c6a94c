; Only the lane that is on is read.
define <2 x i32> @src(ptr %p, <2 x i32> %v) {
  %r = call <2 x i32> @llvm.masked.load(ptr align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> %v)
  ret <2 x i32> %r
}

define <2 x i32> @tgt(ptr %p, <2 x i32> %v) {
  %x = load i32, ptr %p, align 4
  %r = insertelement <2 x i32> %v, i32 %x, i32 0
  ret <2 x i32> %r
}
; EXPECT: correct
