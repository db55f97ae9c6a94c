; The whole system includes this thread.
; EXPECT: correct
define void @src() {
  fence syncscope("singlethread") acquire
  ret void
}
define void @tgt() {
  fence seq_cst
  ret void
}
