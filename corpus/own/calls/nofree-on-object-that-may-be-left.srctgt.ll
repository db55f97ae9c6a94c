; The callee may free the object and then throw.
; EXPECT: incorrect
declare void @use(ptr)
define void @src(ptr noundef %p) {
  call void @use(ptr %p)
  store i8 1, ptr %p
  ret void
}
define void @tgt(ptr noundef %p) {
  call void @use(ptr nofree %p)
  store i8 1, ptr %p
  ret void
}
