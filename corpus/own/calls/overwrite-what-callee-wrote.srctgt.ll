; EXPECT: incorrect
; The store moves past a call that may write the same byte.
declare void @g(ptr)

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  store i8 1, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}
