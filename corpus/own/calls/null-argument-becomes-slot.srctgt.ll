; Null has no provenance either, but the callee can tell the two addresses apart.
; EXPECT: incorrect

declare void @f(ptr)

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr null)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
