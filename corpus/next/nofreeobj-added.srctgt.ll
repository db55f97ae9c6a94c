; The callee may free the object.
; EXPECT: incorrect
declare void @g()
define void @src(ptr %p) {
  call void @g()
  ret void
}
define void @tgt(ptr nofreeobj %p) {
  call void @g()
  ret void
}
