; The second call reads another value, and the first may not stand for it.
declare void @note(ptr) memory(inaccessiblemem: write, argmem: read)

define void @src(ptr %p) {
  call void @note(ptr %p)
  store i8 1, ptr %p
  call void @note(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @note(ptr %p)
  store i8 1, ptr %p
  ret void
}
; EXPECT: unknown
