; The target prints more. What the stream does is not modelled, so this is left open.
@format = constant [4 x i8] c"%s\00\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define void @src(ptr %p) {
  %r = call i32 (ptr, ...) @printf(ptr @format, ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret void
}
; EXPECT: unknown
