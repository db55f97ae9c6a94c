; The callee can reach the new object only through a `nofree` argument, and synchronises with no thread.
; The true verdict is not incorrect.
; EXPECT: unknown
declare ptr @malloc(i64)
declare void @f(ptr nofree) nosync
define void @src() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  call void @f(ptr %p)
  ret void
}
define void @tgt() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  call void @f(ptr %p)
  %v = load i8, ptr %p
  ret void
}
