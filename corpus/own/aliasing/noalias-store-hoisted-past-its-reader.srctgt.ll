; The callee is given the pointer.
; EXPECT: incorrect
declare void @k(ptr) nofree nounwind willreturn
define void @src(ptr noalias %p) {
  call void @k(ptr %p)
  store i32 1, ptr %p
  ret void
}
define void @tgt(ptr noalias %p) {
  store i32 1, ptr %p
  call void @k(ptr %p)
  ret void
}
