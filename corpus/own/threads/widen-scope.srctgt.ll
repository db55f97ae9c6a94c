; A wider scope only removes behaviours. The true verdict is correct.
; EXPECT: unknown
define void @src() {
  fence syncscope("singlethread") release
  ret void
}
define void @tgt() {
  fence release
  ret void
}
