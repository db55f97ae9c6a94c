; It must stay as it is, with its arguments.
; EXPECT: unknown
define void @src() novel(1) {
  ret void
}
define void @tgt() novel(2) {
  ret void
}
