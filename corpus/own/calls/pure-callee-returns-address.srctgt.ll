; EXPECT: incorrect
; @g may return ptrtoint of its argument, so the store may write %a (Pointer Capture).
declare i64 @g(ptr) memory(none) nounwind willreturn
define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %x = call i64 @g(ptr %a)
  %p = inttoptr i64 %x to ptr
  store i8 1, ptr %p
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %x = call i64 @g(ptr %a)
  %p = inttoptr i64 %x to ptr
  store i8 1, ptr %p
  %r = load i8, ptr %a
  ret i8 0
}
