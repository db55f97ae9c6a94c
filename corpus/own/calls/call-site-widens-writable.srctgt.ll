; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; `writable` covers the dereferenceable bytes. Bytes 4 to 7 may be read-only.
target triple = "x86_64-unknown-linux-gnu"
declare void @h(ptr)
define void @src(ptr dereferenceable(8) %p) {
  call void @h(ptr writable dereferenceable(4) %p)
  ret void
}

define void @tgt(ptr dereferenceable(8) %p) {
  call void @h(ptr writable dereferenceable(8) %p)
  ret void
}
