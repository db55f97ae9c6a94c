; The source loads an i5 that no store of i5 has written, so its result is undefined and any value may replace it.
; EXPECT: unknown
define i5 @src(ptr %p) {
  store <2 x i5> <i5 3, i5 4>, ptr %p
  %v = load i5, ptr %p
  ret i5 %v
}

define i5 @tgt(ptr %p) {
  store <2 x i5> <i5 3, i5 4>, ptr %p
  ret i5 4
}
