; The target stores a pointer that is based on a captures(none) parameter, although its address is zero. The source
; stores null.
; EXPECT: incorrect
@g = global ptr null

define void @src(ptr noundef captures(none) %p) {
  %i = ptrtoaddr ptr %p to i64
  %n = sub i64 0, %i
  %z = getelementptr i8, ptr %p, i64 %n
  store ptr null, ptr @g
  ret void
}

define void @tgt(ptr noundef captures(none) %p) {
  %i = ptrtoaddr ptr %p to i64
  %n = sub i64 0, %i
  %z = getelementptr i8, ptr %p, i64 %n
  store ptr %z, ptr @g
  ret void
}
