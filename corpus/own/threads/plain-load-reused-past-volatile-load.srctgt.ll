; A volatile load orders no plain one.
; The true verdict is correct.
; EXPECT: unknown
define i8 @src(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %v = load volatile i8, ptr %q
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %v = load volatile i8, ptr %q
  ret i8 %a
}
