; Appending copies to the end of the string, however long it is.
@text = constant [4 x i8] c"abc\00"
declare ptr @strcat(ptr, ptr)
declare i64 @strlen(ptr)

define void @src(ptr noundef %p) {
  %r = call ptr @strcat(ptr %p, ptr @text)
  ret void
}

define void @tgt(ptr noundef %p) {
  %n = call i64 @strlen(ptr %p)
  %end = getelementptr inbounds i8, ptr %p, i64 %n
  call void @llvm.memcpy(ptr %end, ptr @text, i64 4, i1 false)
  ret void
}
; EXPECT: correct
