; The transform is wrong: the new object may hold the pointer.
; EXPECT: unknown
declare ptr @box(ptr) memory(inaccessiblemem: readwrite)
define i8 @src() {
  %a = alloca i8
  %b = call ptr @box(ptr %a)
  %p = load ptr, ptr %b
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  %b = call ptr @box(ptr %a)
  %p = load ptr, ptr %b
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 1
}
