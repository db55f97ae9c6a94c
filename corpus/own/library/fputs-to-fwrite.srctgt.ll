; Both send the same bytes to the stream.
@text = constant [4 x i8] c"abc\00"
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

define void @src(ptr %file) {
  %r = call i32 @fputs(ptr @text, ptr %file)
  ret void
}

define void @tgt(ptr %file) {
  %r = call i64 @fwrite(ptr @text, i64 3, i64 1, ptr %file)
  ret void
}
; EXPECT: correct
