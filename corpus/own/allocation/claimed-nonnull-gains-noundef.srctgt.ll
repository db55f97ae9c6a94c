; A failure is poison in the source, and UB in the target.
; EXPECT: incorrect
declare ptr @malloc(i64)
define ptr @src() {
  %p = call nonnull ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call noundef nonnull ptr @malloc(i64 8)
  ret ptr %p
}
