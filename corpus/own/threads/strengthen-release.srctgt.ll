; A stronger ordering only removes behaviours.
; The true verdict is correct.
; EXPECT: unknown
@a = global i32 0
define void @src() {
  store atomic i32 1, ptr @a release, align 4
  ret void
}
define void @tgt() {
  store atomic i32 1, ptr @a seq_cst, align 4
  ret void
}
