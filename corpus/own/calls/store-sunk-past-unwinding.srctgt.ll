; EXPECT: incorrect
; The caller can read the memory after the call unwinds.
declare void @g() memory(none) willreturn

define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @g()
  ret void
}

define void @tgt(ptr %p) {
  call void @g()
  store i8 1, ptr %p
  ret void
}
