; EXPECT: incorrect
; The callee may initialise the byte through the pointer that it finds in @G.
declare void @h()
@G = global ptr null

define i8 @src(ptr initializes((0,1)) %p) {
  store ptr %p, ptr @G
  call void @h()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr initializes((0,1)) %p) {
  store ptr %p, ptr @G
  call void @h()
  ret i8 2
}
