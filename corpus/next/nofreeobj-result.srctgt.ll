; The object of such a result is never freed.
; EXPECT: correct
declare void @g()
declare nofreeobj dereferenceable(1) ptr @make()
define void @src() {
  %p = call ptr @make()
  call void @g()
  ret void
}
define void @tgt() {
  %p = call ptr @make()
  call void @g()
  %v = load i8, ptr %p
  ret void
}
