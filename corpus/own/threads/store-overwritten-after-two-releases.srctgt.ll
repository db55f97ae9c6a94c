; The transform is correct: a thread that sees the first store races with the second.
; EXPECT: unknown
@flag = global i8 0
@data = global i8 0
define void @src() {
  store i8 1, ptr @data
  fence release
  store atomic i8 1, ptr @flag release, align 1
  store i8 2, ptr @data
  ret void
}
define void @tgt() {
  fence release
  store atomic i8 1, ptr @flag release, align 1
  store i8 2, ptr @data
  ret void
}
