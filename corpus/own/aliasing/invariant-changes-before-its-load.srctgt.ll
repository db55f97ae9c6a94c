; The target changes the memory and puts it back before the load.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  store i32 2, ptr %p
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}
