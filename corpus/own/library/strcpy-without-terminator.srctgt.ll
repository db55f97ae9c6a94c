; The terminator must be copied.
@text = constant [4 x i8] c"abc\00"
declare ptr @strcpy(ptr, ptr)

define ptr @src(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @text)
  ret ptr %r
}

define ptr @tgt(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @text, i64 3, i1 false)
  ret ptr %p
}
; EXPECT: incorrect
