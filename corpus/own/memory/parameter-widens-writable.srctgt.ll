; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; `writable` covers the dereferenceable bytes. Bytes 4 to 7 are only read in the source, and another thread may be reading them.

define void @src(ptr writable dereferenceable(4) %p) {
  %x = load i64, ptr %p, align 1
  ret void
}

define void @tgt(ptr writable dereferenceable(8) %p) {
  %x = load i64, ptr %p, align 1
  ret void
}
