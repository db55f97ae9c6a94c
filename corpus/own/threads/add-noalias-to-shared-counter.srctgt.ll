; Another thread may store to the counter between the two loads.
; EXPECT: unknown
define i8 @src(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  %b = load atomic i8, ptr %p monotonic, align 1
  ret i8 %b
}
define i8 @tgt(ptr noalias %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  %b = load atomic i8, ptr %p monotonic, align 1
  ret i8 %b
}
