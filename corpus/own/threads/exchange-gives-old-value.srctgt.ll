; A successful exchange returns what was expected, and stores the new value.
; EXPECT: correct
define i8 @src(i8 noundef %x) {
  %s = alloca i8
  store i8 1, ptr %s
  %r = cmpxchg ptr %s, i8 1, i8 %x monotonic monotonic
  %o = extractvalue { i8, i1 } %r, 0
  %v = load i8, ptr %s
  %t = add i8 %o, %v
  ret i8 %t
}
define i8 @tgt(i8 noundef %x) {
  %t = add i8 %x, 1
  ret i8 %t
}
