; The bytes after the first four are not dead.
; EXPECT: incorrect
define void @src(ptr dead_on_return(4) %p) {
  store i64 0, ptr %p
  ret void
}
define void @tgt(ptr dead_on_return(4) %p) {
  ret void
}
