; A write that the acquire shows would race with the store, and the load would give undef.
; EXPECT: correct
@X = global i32 0
@Y = global i32 0
define i32 @src() {
  store i32 1, ptr @X
  %f = load atomic i32, ptr @Y acquire, align 4
  %b = load i32, ptr @X
  ret i32 %b
}
define i32 @tgt() {
  store i32 1, ptr @X
  %f = load atomic i32, ptr @Y acquire, align 4
  ret i32 1
}
