; Another thread may free the object once it has seen the flag.
; EXPECT: unknown
define void @src(ptr %p, ptr %flag) {
  store atomic i8 1, ptr %flag release, align 1
  ret void
}
define void @tgt(ptr nofreeobj %p, ptr %flag) {
  store atomic i8 1, ptr %flag release, align 1
  ret void
}
