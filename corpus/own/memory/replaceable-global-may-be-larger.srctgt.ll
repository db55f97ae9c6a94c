; The definition that is linked may have more bytes, so the source's load may be defined.
; EXPECT: incorrect
@W = weak global i32 0
define i8 @src() {
  %q = getelementptr i8, ptr @W, i64 4
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt() {
  unreachable
}
