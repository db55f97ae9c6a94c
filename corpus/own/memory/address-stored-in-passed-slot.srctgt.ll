; EXPECT: incorrect
; @g reads the address of %a from %b and may write %a through inttoptr (Pointer Capture).
declare void @g(ptr)
define i8 @src() {
  %a = alloca i8
  %b = alloca i64
  store i8 0, ptr %a
  %x = ptrtoint ptr %a to i64
  store i64 %x, ptr %b
  call void @g(ptr %b)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  %b = alloca i64
  store i8 0, ptr %a
  %x = ptrtoint ptr %a to i64
  store i64 %x, ptr %b
  call void @g(ptr %b)
  %r = load i8, ptr %a
  ret i8 0
}
