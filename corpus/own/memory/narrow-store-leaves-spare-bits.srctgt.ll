; The target says nothing of the other seven bits.
; EXPECT: unknown
define void @src(ptr %p, i1 %b) {
  %w = zext i1 %b to i8
  store i8 %w, ptr %p
  ret void
}
define void @tgt(ptr %p, i1 %b) {
  store i1 %b, ptr %p
  ret void
}
