; The target lets the call become a tail call.
; EXPECT: unknown
declare void @g()
define void @src() {
  notail call void @g()
  ret void
}
define void @tgt() {
  call void @g()
  ret void
}
