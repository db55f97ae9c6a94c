; With no other thread, the load reads the store.
; EXPECT: incorrect
define i32 @src(ptr %p) {
  store i32 5, ptr %p
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
