; EXPECT: incorrect
; Memory on entry may be poison, which `!noundef` makes UB.
@v = external global i16

define i16 @src() {
  %r = load i16, ptr @v
  ret i16 %r
}

define i16 @tgt() {
  %r = load i16, ptr @v, !noundef !{}
  ret i16 %r
}
