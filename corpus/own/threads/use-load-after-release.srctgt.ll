; Only the second load may race, and the target returns it. The true verdict is incorrect.
; EXPECT: unknown
@X = global i32 0
@Y = global i32 0
define i32 @src() {
  %a = load i32, ptr @X
  store atomic i32 1, ptr @Y release, align 4
  %b = load i32, ptr @X
  ret i32 %a
}
define i32 @tgt() {
  %a = load i32, ptr @X
  store atomic i32 1, ptr @Y release, align 4
  %b = load i32, ptr @X
  ret i32 %b
}
