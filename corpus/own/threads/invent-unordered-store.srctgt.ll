; Another thread may see the 7.
; EXPECT: unknown
define void @src(ptr %p, i32 %x) {
  store atomic i32 %x, ptr %p unordered, align 4
  ret void
}
define void @tgt(ptr %p, i32 %x) {
  store atomic i32 7, ptr %p unordered, align 4
  store atomic i32 %x, ptr %p unordered, align 4
  ret void
}
