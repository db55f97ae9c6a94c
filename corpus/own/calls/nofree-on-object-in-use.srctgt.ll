; A callee that freed the object would make the store UB in the source too.
; EXPECT: correct
declare void @use(ptr) nounwind willreturn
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
