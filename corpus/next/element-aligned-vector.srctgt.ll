; The size of a vector in memory is not worked out under `ve`.
; EXPECT: unsupported
target datalayout = "e-ve"
define ptr @src(ptr %p) {
  %r = getelementptr <3 x i32>, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 16
  ret ptr %r
}
