; The source's second call repeats the first, and so has no effect. The target's has another argument.
; EXPECT(mergeable=on): incorrect
declare i8 @f(i8) "mergeable"

define i8 @src(i8 noundef %x) {
  %a = call i8 @f(i8 poison)
  %b = call i8 @f(i8 poison)
  ret i8 %b
}

define i8 @tgt(i8 noundef %x) {
  %a = call i8 @f(i8 1)
  %b = call i8 @f(i8 2)
  ret i8 %b
}
