; The transform is correct: another thread that used the object would race with the source.
; EXPECT: unknown
declare void @free(ptr)
define void @src(ptr %p) {
  call void @free(ptr %p)
  fence acquire
  ret void
}
define void @tgt(ptr %p) {
  fence acquire
  call void @free(ptr %p)
  ret void
}
