; The size that was asked for stands, even if the allocation fails.
; EXPECT: correct
declare ptr @malloc(i64)
define i64 @src() {
  %p = call ptr @malloc(i64 24)
  store volatile ptr %p, ptr null
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  ret i64 %n
}
define i64 @tgt() {
  %p = call ptr @malloc(i64 24)
  store volatile ptr %p, ptr null
  ret i64 24
}
