; An access may move into a critical section.
; EXPECT: correct
@d = global i32 0
define void @src() {
  store i32 1, ptr @d
  fence acquire
  ret void
}
define void @tgt() {
  fence acquire
  store i32 1, ptr @d
  ret void
}
