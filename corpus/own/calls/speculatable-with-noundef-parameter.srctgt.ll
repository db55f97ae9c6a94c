; A speculated call may pass poison, and then has undefined behavior.
; EXPECT: unknown
define i32 @src(i32 noundef %x) memory(none) {
  ret i32 %x
}
define i32 @tgt(i32 noundef %x) speculatable memory(none) {
  ret i32 %x
}
