; EXPECT: incorrect
; An allocator may return newly accessible memory, so the store may be defined.
declare ptr @malloc(i64)

define ptr @wrap() {
  %s = call ptr @malloc(i64 1)
  ret ptr %s
}

define i8 @src() memory(inaccessiblemem: readwrite) {
  %s = call ptr @wrap()
  store i8 7, ptr %s
  ret i8 7
}

define i8 @tgt() memory(inaccessiblemem: readwrite) {
  %s = call ptr @wrap()
  store i8 7, ptr %s
  ret i8 42
}
