; A string ends at its first terminator.
@text = constant [4 x i8] c"a\00c\00"
declare i64 @strlen(ptr)

define i64 @src(i64 noundef %i) {
  %p = getelementptr i8, ptr @text, i64 %i
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}

define i64 @tgt(i64 noundef %i) {
  %r = sub i64 3, %i
  ret i64 %r
}
; EXPECT: incorrect
