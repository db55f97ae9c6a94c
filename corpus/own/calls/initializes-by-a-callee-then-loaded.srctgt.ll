; EXPECT: incorrect
; The callee initialises the byte, so the load that follows is not poison.
declare void @i(ptr initializes((0,1)))

define i8 @src(ptr initializes((0,1)) %p) {
  call void @i(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr initializes((0,1)) %p) {
  call void @i(ptr %p)
  ret i8 2
}
