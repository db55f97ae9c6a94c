; The callee cannot read what it writes, so a second call changes nothing.
declare void @note(ptr) memory(inaccessiblemem: write, argmem: read)

define void @src(ptr %p) {
  call void @note(ptr %p)
  call void @note(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @note(ptr %p)
  ret void
}
; The transform is correct unless the callee makes a volatile access, and the model cannot show that.
; EXPECT: unknown
