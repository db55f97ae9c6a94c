; Relaxed accesses to two locations have no order. The true verdict is correct.
; EXPECT: unknown
@X = global i32 0
@Y = global i32 0
define void @src() {
  store atomic i32 1, ptr @X monotonic, align 4
  store atomic i32 1, ptr @Y monotonic, align 4
  ret void
}
define void @tgt() {
  store atomic i32 1, ptr @Y monotonic, align 4
  store atomic i32 1, ptr @X monotonic, align 4
  ret void
}
