; A store leaves the padding of a struct undef, which poison does not refine.
; EXPECT: incorrect
define i8 @src() {
  %s = alloca i32
  store { i8, i16 } zeroinitializer, ptr %s
  %e = getelementptr i8, ptr %s, i64 1
  %v = load i8, ptr %e
  ret i8 %v
}
define i8 @tgt() {
  ret i8 poison
}
