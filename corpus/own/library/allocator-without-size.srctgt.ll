; A function with allockind is an allocator even if it does not state its size, so an unused call is no event.
declare ptr @make() allockind("alloc")

define void @src() {
  %p = call ptr @make()
  ret void
}

define void @tgt() {
  ret void
}
; EXPECT: correct
