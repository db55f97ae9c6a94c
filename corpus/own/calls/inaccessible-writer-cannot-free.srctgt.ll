; EXPECT: correct
; Freeing an object writes it, which the callee may not do.
declare void @g() memory(inaccessiblemem: readwrite) nosync

define i8 @src(ptr %p) {
  %r = load i8, ptr %p
  call void @g()
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  %dead = load i8, ptr %p
  call void @g()
  %r = load i8, ptr %p
  ret i8 %r
}
