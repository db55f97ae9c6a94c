; The transform is correct: nothing sees a private name.
; EXPECT: unknown
declare void @keep(ptr)
define internal void @one() {
  ret void
}
define void @f() {
  call void @keep(ptr @one)
  ret void
}
