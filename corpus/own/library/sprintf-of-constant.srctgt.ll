; A format with no conversion is copied, and its length is the result.
@text = constant [4 x i8] c"abc\00"
declare i32 @sprintf(ptr, ptr, ...)

define i32 @src(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @text)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @text, i64 4, i1 false)
  ret i32 3
}
; EXPECT: correct
