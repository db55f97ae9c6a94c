; EXPECT: incorrect
; @g receives a pointer to %a inside a struct, and may write through it.
declare void @g({ ptr, i64 })
define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %s = insertvalue { ptr, i64 } zeroinitializer, ptr %a, 0
  call void @g({ ptr, i64 } %s)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %s = insertvalue { ptr, i64 } zeroinitializer, ptr %a, 0
  call void @g({ ptr, i64 } %s)
  %r = load i8, ptr %a
  ret i8 0
}
