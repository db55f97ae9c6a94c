; The transform is wrong: the callee may learn whether %p is 64.
; EXPECT: unknown
declare void @use(ptr)
define void @src(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -64
  call void @use(ptr captures(address_is_null) %q)
  ret void
}
define void @tgt(ptr captures(address_is_null) %p) {
  %q = getelementptr i8, ptr %p, i64 -64
  call void @use(ptr captures(address_is_null) %q)
  ret void
}
