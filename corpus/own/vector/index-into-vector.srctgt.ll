; Vector elements are packed, whatever alignment the element type has on its own.
; EXPECT: correct
target datalayout = "e-i16:32"
define ptr @src(ptr %p) {
  %q = getelementptr <4 x i16>, ptr %p, i64 0, i64 3
  ret ptr %q
}
define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 6
  ret ptr %q
}
