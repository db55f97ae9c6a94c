; A block that is not aligned to 4096 is poison in the source, and UB in the target.
; EXPECT: incorrect
declare ptr @malloc(i64)
define ptr @src() {
  %p = call align 4096 ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call noundef align 4096 ptr @malloc(i64 8)
  ret ptr %p
}
