; Each object must go back to the allocator that the source gives it to.
; EXPECT: unknown
declare void @free(ptr)
declare void @_ZdlPv(ptr)
define void @src(ptr %a, ptr %b) {
  call void @free(ptr %a)
  call void @_ZdlPv(ptr %b)
  ret void
}
define void @tgt(ptr %a, ptr %b) {
  call void @_ZdlPv(ptr %a)
  call void @free(ptr %b)
  ret void
}
