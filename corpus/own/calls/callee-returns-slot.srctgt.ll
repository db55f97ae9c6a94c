; EXPECT: incorrect
; @id may return its argument, and then the store through %q writes %a, so the source returns 1.
declare ptr @id(ptr)
define i8 @src() {
  %a = alloca i8
  %q = call ptr @id(ptr %a)
  store i8 0, ptr %a
  store i8 1, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  %q = call ptr @id(ptr %a)
  store i8 0, ptr %a
  store i8 1, ptr %q
  %r = load i8, ptr %a
  ret i8 0
}
