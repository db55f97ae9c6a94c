; EXPECT: correct
; An i12 lies in the low bits of its two bytes in either byte order.
target datalayout = "E"

define i8 @src() {
  %a = alloca i16
  store i12 2748, ptr %a
  %b = getelementptr i8, ptr %a, i64 1
  %r = load i8, ptr %b
  ret i8 %r
}

define i8 @tgt() {
  ret i8 188
}
