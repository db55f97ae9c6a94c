; EXPECT: incorrect
; The callee may write the byte first, and then the atomic store is defined.
declare void @g(ptr)

define i8 @src(ptr initializes((0,1)) %p) {
  call void @g(ptr %p)
  store atomic i8 1, ptr %p monotonic, align 1
  ret i8 1
}

define i8 @tgt(ptr initializes((0,1)) %p) {
  call void @g(ptr %p)
  store atomic i8 1, ptr %p monotonic, align 1
  ret i8 2
}
