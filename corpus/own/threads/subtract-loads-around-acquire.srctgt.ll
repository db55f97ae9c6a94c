; A write that the acquire shows would race with the first load. The true verdict is correct.
; EXPECT: unknown
@X = global i32 0
@Y = global i32 0
define i32 @src() {
  %a = load i32, ptr @X
  %f = load atomic i32, ptr @Y acquire, align 4
  %b = load i32, ptr @X
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt() {
  %f = load atomic i32, ptr @Y acquire, align 4
  ret i32 0
}
