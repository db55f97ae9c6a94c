; The greatest size cannot be below what `allocsize` gives.
; EXPECT: incorrect
declare ptr @pool_get(i64) allocsize(0)
define i64 @src() {
  %p = call ptr @pool_get(i64 24)
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %n
}
define i64 @tgt() {
  %p = call ptr @pool_get(i64 24)
  ret i64 16
}
