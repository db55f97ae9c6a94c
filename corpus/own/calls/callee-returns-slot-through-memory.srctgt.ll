; EXPECT: incorrect
; @put may store %a into %d, and then the store through %q writes %a.
declare void @put(ptr, ptr)
define i8 @src() {
  %a = alloca i8
  %d = alloca ptr
  call void @put(ptr %d, ptr %a)
  store i8 0, ptr %a
  %q = load ptr, ptr %d
  store i8 1, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  %d = alloca ptr
  call void @put(ptr %d, ptr %a)
  store i8 0, ptr %a
  %q = load ptr, ptr %d
  store i8 1, ptr %q
  %r = load i8, ptr %a
  ret i8 0
}
