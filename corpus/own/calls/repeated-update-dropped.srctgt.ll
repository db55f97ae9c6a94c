; The callee may count its calls.
declare void @note(ptr) memory(inaccessiblemem: readwrite, argmem: read)

define void @src(ptr %p) {
  call void @note(ptr %p)
  call void @note(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @note(ptr %p)
  ret void
}
; EXPECT: incorrect
