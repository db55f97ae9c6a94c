; Without `align`, llvm.vp.store assumes the ABI alignment of the vector. The intrinsic is not modelled.
; EXPECT: unknown

define void @src(<4 x i32> %v, ptr %p, <4 x i1> %m, i32 %n) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %v, ptr align 1 %p, <4 x i1> %m, i32 %n)
  ret void
}

define void @tgt(<4 x i32> %v, ptr %p, <4 x i1> %m, i32 %n) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %v, ptr %p, <4 x i1> %m, i32 %n)
  ret void
}
