; EXPECT: unknown
; An allocator may return newly accessible memory, so the store may be defined.
declare ptr @get()

define i8 @src() memory(inaccessiblemem: readwrite) {
  %s = call ptr @get()
  store i8 7, ptr %s
  ret i8 7
}

define i8 @tgt() memory(inaccessiblemem: readwrite) {
  %s = call ptr @get()
  store i8 7, ptr %s
  ret i8 42
}
