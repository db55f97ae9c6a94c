; The target changes the memory after the load and puts it back.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}, !noundef !{}
  store i32 %v, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}, !noundef !{}
  store i32 1, ptr %p
  store i32 %v, ptr %p
  ret i32 %v
}
