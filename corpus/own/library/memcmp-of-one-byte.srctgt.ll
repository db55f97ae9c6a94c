; The difference of two bytes has the right sign. LangRef does not make a load of part of a pointer poison, so
; the loads are as defined as the call.
declare i32 @memcmp(ptr, ptr, i64)

define i32 @src(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %r = sub nsw i32 %x, %y
  ret i32 %r
}
; EXPECT: correct
