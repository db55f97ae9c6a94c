; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The source frees %p with @a. Nothing says that @b, of another "alloc-family", can free it.
declare void @a(ptr allocptr) allockind("free") "alloc-family"="a"
declare void @b(ptr allocptr) allockind("free") "alloc-family"="b"
define void @src(ptr %p) {
  call void @a(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @b(ptr %p)
  ret void
}
