; The load may give the pointer that was just stored.
; EXPECT: incorrect
@holder = global ptr null
define i8 @src() {
  %a = alloca i8
  store i8 2, ptr %a
  store ptr %a, ptr @holder
  %p = load atomic ptr, ptr @holder monotonic, align 8
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 3, ptr %a
  store ptr %a, ptr @holder
  %p = load atomic ptr, ptr @holder monotonic, align 8
  %v = load i8, ptr %p
  ret i8 %v
}
