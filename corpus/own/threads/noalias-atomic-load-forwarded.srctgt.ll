; A thread that wrote there would break noalias.
; EXPECT: correct
define i32 @src(ptr noalias noundef %p) {
  store i32 1, ptr %p
  %b = load atomic i32, ptr %p monotonic, align 4
  ret i32 %b
}
define i32 @tgt(ptr noalias noundef %p) {
  store i32 1, ptr %p
  %b = load atomic i32, ptr %p monotonic, align 4
  ret i32 1
}
