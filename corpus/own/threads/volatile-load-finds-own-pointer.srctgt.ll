; The load may give the pointer that was just stored.
; EXPECT: incorrect
define i8 @src() {
  %a = alloca i8
  %holder = alloca ptr
  store i8 2, ptr %a
  store ptr %a, ptr %holder
  %p = load volatile ptr, ptr %holder
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  %holder = alloca ptr
  store i8 3, ptr %a
  store ptr %a, ptr %holder
  %p = load volatile ptr, ptr %holder
  %v = load i8, ptr %p
  ret i8 %v
}
