; The last owner's access is ordered before the free only by the fence.
; EXPECT: unknown
declare void @free(ptr)
define void @src(ptr %p) {
  fence acquire
  call void @free(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @free(ptr %p)
  fence acquire
  ret void
}
