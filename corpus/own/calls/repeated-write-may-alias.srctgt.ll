; The argument may point to the global that the callee writes.
declare void @note(ptr) memory(write, argmem: read)

define void @src(ptr %p) {
  call void @note(ptr %p)
  call void @note(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @note(ptr %p)
  ret void
}
; EXPECT: unknown
