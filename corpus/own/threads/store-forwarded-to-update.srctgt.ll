; An update reads the last store, which may be that of another thread.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  %v = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  %v = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 1
}
