; The transform is correct: no other thread can read the block.
; EXPECT: unknown
declare ptr @malloc(i64)
define void @src() {
  %m = call ptr @malloc(i64 1)
  store atomic i8 1, ptr %m release, align 1
  ret void
}
define void @tgt() {
  %m = call ptr @malloc(i64 1)
  store atomic i8 1, ptr %m monotonic, align 1
  ret void
}
