; EXPECT: correct
; The call returns and sees no memory.
declare void @g() memory(none) willreturn nounwind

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
