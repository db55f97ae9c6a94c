; The second lane may not be readable.
define <2 x i32> @src(ptr noundef align 4 dereferenceable(4) %p, <2 x i1> %m, <2 x i32> %v) {
  %r = call <2 x i32> @llvm.masked.load(ptr align 4 %p, <2 x i1> %m, <2 x i32> %v)
  ret <2 x i32> %r
}

define <2 x i32> @tgt(ptr noundef align 4 dereferenceable(4) %p, <2 x i1> %m, <2 x i32> %v) {
  %x = load <2 x i32>, ptr %p, align 4
  %r = select <2 x i1> %m, <2 x i32> %x, <2 x i32> %v
  ret <2 x i32> %r
}
; EXPECT: incorrect
