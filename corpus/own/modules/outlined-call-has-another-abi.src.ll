; The call lacks the `inreg` that the new function has.
; The true verdict is incorrect.
; EXPECT: unknown
define i32 @same(i32 %x) {
  ret i32 %x
}
