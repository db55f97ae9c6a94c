; EXPECT: incorrect
; What a function reads from memory that it promises only to write is poison, volatile or not.
define i8 @src(ptr %p) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) memory(write, inaccessiblemem: readwrite) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}
