; The target reads the heap object after it is freed. Being volatile does not keep the contents alive.
; The true verdict is not correct.
; EXPECT: unknown
declare void @free(ptr)
define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @free(ptr %p)
  %v = load volatile i32, ptr %p
  ret i32 %v
}
