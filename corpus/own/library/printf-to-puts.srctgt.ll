; puts adds the newline.
@format = constant [4 x i8] c"%s\0A\00"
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
; EXPECT: correct
