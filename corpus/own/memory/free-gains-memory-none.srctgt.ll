; Freeing is a write, which the target rules out.
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @free(ptr %p) memory(none)
  ret void
}
; EXPECT: incorrect
