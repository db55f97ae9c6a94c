; EXPECT: incorrect
; The callee may unwind on one argument, and then the other call is not made.
declare void @g(ptr) memory(argmem: readwrite)

define void @src(ptr %p, ptr %q) {
  call void @g(ptr %p)
  call void @g(ptr %q)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  call void @g(ptr %q)
  call void @g(ptr %p)
  ret void
}
