; The transform is wrong: @one may be what has called this function.
; EXPECT: unknown
declare void @out()
define void @one() norecurse {
  call void @out()
  ret void
}
define void @other() norecurse {
  call void @out()
  ret void
}
define void @src() {
  call void @other()
  ret void
}
define void @tgt() {
  call void @one()
  ret void
}
