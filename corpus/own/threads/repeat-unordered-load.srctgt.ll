; Another thread may store between the two loads.
; EXPECT: unknown
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p unordered, align 4, !noundef !{}
  ret i32 0
}
define i32 @tgt(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4, !noundef !{}
  %b = load atomic i32, ptr %p unordered, align 4, !noundef !{}
  %d = sub i32 %a, %b
  ret i32 %d
}
