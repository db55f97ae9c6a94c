; A wider scope only removes behaviours.
; EXPECT: correct
define void @src() {
  fence syncscope("singlethread") release
  ret void
}
define void @tgt() {
  fence release
  ret void
}
