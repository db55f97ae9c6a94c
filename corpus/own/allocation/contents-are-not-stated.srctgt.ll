; The allocator says neither that its memory is zero nor that it is uninitialised.
; EXPECT: unknown
declare noalias ptr @reserve(i64) allockind("alloc") allocsize(0)
define i8 @src() {
  %m = call ptr @reserve(i64 1)
  %v = load i8, ptr %m
  ret i8 %v
}
define i8 @tgt() {
  %m = call ptr @reserve(i64 1)
  %v = load i8, ptr %m
  ret i8 0
}
