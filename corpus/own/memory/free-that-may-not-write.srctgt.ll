; Freeing is a write, so the source is defined only on null.
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p) memory(read)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
; EXPECT: correct
