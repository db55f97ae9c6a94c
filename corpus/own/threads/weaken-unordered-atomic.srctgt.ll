; An unordered store may not tear. A racing reader can see half of the target's.
; EXPECT: incorrect
define void @src(ptr %p) {
  store atomic i64 -1, ptr %p unordered, align 8
  ret void
}
define void @tgt(ptr %p) {
  store atomic i32 -1, ptr %p unordered, align 8
  %q = getelementptr i8, ptr %p, i64 4
  store atomic i32 -1, ptr %q unordered, align 4
  ret void
}
