; The callee has returned on this argument, and keeps no state.
; The true verdict is correct.
; EXPECT: unknown
declare void @spin(i8) memory(none) nounwind nosync

define void @src() {
  call void @spin(i8 0)
  call void @spin(i8 1)
  ret void
}

define void @tgt() {
  call void @spin(i8 0)
  call void @spin(i8 1)
  call void @spin(i8 0)
  ret void
}
