; The access is no longer atomic for other threads. The true verdict is incorrect.
; EXPECT: unknown
define i32 @src(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p unordered, align 4
  ret i32 %a
}
define i32 @tgt(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p syncscope("singlethread") unordered, align 4
  ret i32 %a
}
