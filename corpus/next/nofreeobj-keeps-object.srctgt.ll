; Nobody may free the object while the function runs.
; EXPECT: correct
declare void @g()
define void @src(ptr dereferenceable(1) nofreeobj %p) {
  call void @g()
  ret void
}
define void @tgt(ptr dereferenceable(1) nofreeobj %p) {
  call void @g()
  %v = load i8, ptr %p
  ret void
}
