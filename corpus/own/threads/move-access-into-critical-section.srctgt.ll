; A thread that could see the earlier store would race with the source's store, and so read undef there.
; EXPECT: correct
@d = global i32 0
@l = global i32 0
define void @src() {
  store atomic i32 0, ptr @l release, align 4
  store i32 1, ptr @d
  ret void
}
define void @tgt() {
  store i32 1, ptr @d
  store atomic i32 0, ptr @l release, align 4
  ret void
}
