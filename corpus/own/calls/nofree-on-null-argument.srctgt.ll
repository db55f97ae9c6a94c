; Nothing can free null.
; EXPECT: correct
declare void @take(ptr)
define void @src() {
  call void @take(ptr null)
  ret void
}
define void @tgt() {
  call void @take(ptr nofree null)
  ret void
}
