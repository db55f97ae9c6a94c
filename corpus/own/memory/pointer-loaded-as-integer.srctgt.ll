; EXPECT: incorrect
; LangRef does not make this load poison.
define i64 @src() {
  %a = alloca ptr
  store ptr null, ptr %a
  %r = load i64, ptr %a
  ret i64 %r
}

define i64 @tgt() {
  ret i64 poison
}
