; EXPECT: incorrect
; The function may read back what its callee wrote.
declare void @w(ptr) memory(argmem: write)

define i8 @src(ptr writeonly %p) {
  call void @w(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr writeonly %p) {
  call void @w(ptr %p)
  ret i8 2
}
